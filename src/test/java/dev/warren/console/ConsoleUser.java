package dev.warren.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The console over plain HTTP, as someone who has posted the login form. */
public record ConsoleUser(Api http, String cookie) {
    private static final Pattern TOKEN = Pattern.compile("name=\"csrf\" value=\"([^\"]+)\"");

    public static ConsoleUser loggedIn(Api server, String user) {
        String cookie = logIn(server, user, Api.PASSWORD, "").expect(303).header("Set-Cookie");
        return new ConsoleUser(server.as(null), cookie.substring(0, cookie.indexOf(';')));
    }

    static Api.Answer logIn(Api server, String user, String password, String next, String... headers) {
        String form = "user=" + Api.encode(user) + "&password=" + Api.encode(password) + "&next=" + Api.encode(next);
        return server.as(null).post("/console/login", form, formHeaders(headers));
    }

    public Api.Answer get(String path, String... headers) {
        return http.get(path, withCookie(headers));
    }

    String token() {
        Matcher token = TOKEN.matcher(get("/console/audit").text());
        assertThat(token.find()).as("the page has a CSRF token").isTrue();
        return token.group(1);
    }

    /** Those of the page's first form whose action begins so, less the CSRF token. */
    public static String hiddenFields(String page, String action) {
        int start = page.indexOf("action=\"" + action);
        return Pattern.compile("type=\"hidden\" name=\"(?!csrf)(\\w+)\" value=\"([^\"]*)\"")
                .matcher(page.substring(start, page.indexOf("</form>", start)))
                .results()
                .map(field -> field.group(1) + "=" + Api.encode(field.group(2)))
                .collect(Collectors.joining("&"));
    }

    /** The page that an answer leads to, with its notice, as text without tags. */
    String follow(Api.Answer redirect) {
        String notice = redirect.expect(303)
                .headers()
                .firstValue("Set-Cookie")
                .map(set -> "; " + set.split(";", 2)[0])
                .orElse("");
        return new ConsoleUser(http, cookie + notice).read(redirect.header("Location"));
    }

    public String read(String path) {
        return get(path).expect(200).text().replaceAll("(<[^>]*>|\\s)++", " ");
    }

    /** Posts the fields and this login's token. */
    public Api.Answer submit(String path, String fields, String... headers) {
        return post(path, "csrf=" + token() + (fields.isEmpty() ? "" : "&" + fields), headers);
    }

    Api.Answer post(String path, String form, String... headers) {
        return http.post(path, form, withCookie(formHeaders(headers)));
    }

    private String[] withCookie(String... headers) {
        return plus("Cookie", cookie, headers);
    }

    private static String[] formHeaders(String... headers) {
        return plus("Content-Type", "application/x-www-form-urlencoded", headers);
    }

    private static String[] plus(String name, String value, String... headers) {
        return Stream.concat(Stream.of(name, value), Stream.of(headers)).toArray(String[]::new);
    }
}
