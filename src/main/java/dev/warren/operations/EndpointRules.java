package dev.warren.operations;

import dev.warren.config.Grant;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may call one resource method of the API or the console, and with which parameters. Unless the method says
 * otherwise, an admin may call it, a viewer may if it only reads, and it takes no parameters. On which queues is for
 * the operation to check, with the {@link Caller}.
 */
public final class EndpointRules {
    public static final String ADMIN = Grant.ADMIN;
    public static final String VIEWER = Grant.VIEWER;
    public static final String PUBLISHER = Grant.PUBLISHER;

    /** In place of a role: no login is needed. */
    public static final String ANYONE = "anyone";

    /** A further role that may call the method. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface AlsoFor {
        String value();
    }

    /** The names of the method's query and form parameters. A value may hold several, with spaces between them. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Accepts {
        String[] value();
    }

    private final String furtherRole;
    private final List<String> parameters;

    public EndpointRules(Method method) {
        AlsoFor alsoFor = method.getAnnotation(AlsoFor.class);
        furtherRole = alsoFor == null ? ADMIN : alsoFor.value();
        parameters = Stream.ofNullable(method.getAnnotation(Accepts.class))
                .flatMap(accepts -> Stream.of(String.join(" ", accepts.value()).split(" ")))
                .toList();
    }

    public static boolean onlyReads(String httpMethod) {
        return httpMethod.equals("GET") || httpMethod.equals("HEAD");
    }

    public List<String> parameters() {
        return parameters;
    }

    public boolean needsLogin() {
        return !furtherRole.equals(ANYONE);
    }

    /** Throws a {@link Problem} unless the request may go on. The caller is null if nobody is logged in. */
    public void checkAccess(String httpMethod, Function<String, @Nullable String> header, @Nullable Caller caller) {
        boolean reads = onlyReads(httpMethod);
        if (!reads && isFromAnotherSite(header)) {
            throw new Problem(403, "cross-site", "A page on another site may not change anything here.");
        }
        if (!needsLogin()) {
            return;
        }
        if (caller == null) {
            throw new Problem(401, "unauthorized", "Log in with a user name and password.");
        }
        if (!caller.hasRole(furtherRole) && !(reads && caller.hasRole(VIEWER))) {
            throw new Problem(403, "forbidden", "This user's role does not allow that.");
        }
    }

    /** A browser adds its login to any page's form post, but it also says where the page is from. */
    private static boolean isFromAnotherSite(Function<String, @Nullable String> header) {
        String site = header.apply("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = header.apply("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(header.apply("Host"));
    }
}
