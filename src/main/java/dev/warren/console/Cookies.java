package dev.warren.console;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The console's cookies: hidden from scripts, not sent with other sites' posts, and gone when the browser closes. */
record Cookies(HttpServletRequest request, List<String> setCookieHeaders, boolean isHttps) {
    /** The origin tells of HTTPS that a proxy has ended. A false claim of it only makes the cookie stricter. */
    Cookies(HttpServletRequest request, List<String> setCookieHeaders) {
        this(
                request,
                setCookieHeaders,
                // isSecure() is always true, because of httpsIndicatorHeader in server.xml.
                request.getAttribute("jakarta.servlet.request.cipher_suite") != null
                        || String.valueOf(request.getHeader("Origin")).startsWith("https:")
                        || "https".equalsIgnoreCase(request.getHeader("X-Forwarded-Proto")));
    }

    Cookies secure() {
        return new Cookies(request, setCookieHeaders, true);
    }

    Optional<String> get(String name) {
        return Stream.ofNullable(request.getCookies())
                .flatMap(Arrays::stream)
                .filter(cookie -> cookie.getName().equals(name))
                .map(Cookie::getValue)
                .findFirst();
    }

    void set(String name, String value) {
        write(name + "=" + value);
    }

    void remove(String name) {
        write(name + "=; Max-Age=0");
    }

    private void write(String cookie) {
        setCookieHeaders.add(cookie + "; Path=" + Link.ROOT + "; HttpOnly; SameSite=Lax" + (isHttps ? "; Secure" : ""));
    }
}
