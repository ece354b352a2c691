package dev.warren.operations;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells the API and the console whether a request comes from a page on another site. */
public final class Origins {
    private Origins() {}

    /** A browser adds its login to any page's form post, but it also says where the page is from. */
    public static boolean isAnotherSite(Function<String, @Nullable String> header) {
        String site = header.apply("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = header.apply("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(header.apply("Host"));
    }
}
