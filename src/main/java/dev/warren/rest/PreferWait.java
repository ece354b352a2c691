package dev.warren.rest;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The preference {@code wait} of RFC 7240, which has a server ignore what it cannot read or grant. */
final class PreferWait {
    static final int MAX_SECONDS = 60;

    private static final Pattern WAIT =
            Pattern.compile("(?i)(?:^|,)\\s*+wait\\s*+=\\s*+(\"?)(\\d++)\\1\\s*+(?:$|[,;])");

    private PreferWait() {}

    /** 0 if the request asks for no wait. */
    static int seconds(HttpServletRequest request) {
        return request.getHeader("Prefer") == null
                ? 0
                : seconds(String.join(",", Collections.list(request.getHeaders("Prefer"))));
    }

    static int seconds(String preferences) {
        Matcher wait = WAIT.matcher(preferences);
        return wait.find() ? (int) Math.min(MAX_SECONDS, Double.parseDouble(wait.group(2))) : 0;
    }
}
