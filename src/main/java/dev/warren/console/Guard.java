package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Settings;
import dev.warren.operations.Origins;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Map;

/** What every request must pass before its page sees it. */
@Singleton
class Guard {
    static final String CSRF_FIELD = "csrf";
    static final String READ_ONLY = "You are logged in as a viewer. Only an admin can change anything.";

    private static final int LARGEST_LOGIN = 16 << 10;

    /** Room for the longest editable text, each byte of which may be sent as six. */
    private static final int LARGEST_FORM = 8 * EditableText.LARGEST;

    private final int largestUpload;

    @Inject
    Guard(Settings settings) {
        largestUpload = settings.maxMessageSize();
    }

    /** The form is read only once its sender and its size are known to be in order. */
    void check(Visit visit, Route route) {
        if (route.access() == Route.Access.ADMIN && !visit.mayChange()) {
            throw new Refusal(403, READ_ONLY);
        }
        if (!visit.reading()) {
            checkOrigin(visit.request());
            checkSize(visit.request(), route);
        }
        checkParameters(visit.request(), route);
        if (!visit.reading()
                && route.access() != Route.Access.ANYONE
                && !MessageDigest.isEqual(
                        visit.text(CSRF_FIELD).getBytes(UTF_8),
                        visit.csrfToken().getBytes(UTF_8))) {
            throw new Refusal(403, "This form is not from your present login. Load the page again, and repeat it.");
        }
    }

    /** This is all that protects the login form, which has no token yet. */
    private static void checkOrigin(HttpServletRequest request) {
        if (Origins.isAnotherSite(request::getHeader)) {
            throw new Refusal(403, "A page on another site may not change anything here.");
        }
    }

    private void checkSize(HttpServletRequest request, Route route) {
        boolean upload = route.parameters().contains("file");
        long limit = route.access() != Route.Access.ADMIN ? LARGEST_LOGIN : upload ? largestUpload : LARGEST_FORM;
        if (request.getContentLengthLong() < 0) {
            throw new Refusal(411, "A form must state its Content-Length.");
        }
        if (request.getContentLengthLong() > limit + (upload ? LARGEST_LOGIN : 0)) {
            throw new Refusal(413, "This form takes at most " + Show.size(limit) + ".");
        }
    }

    /** A mistyped filter that was ignored would widen an action to everything. */
    private static void checkParameters(HttpServletRequest request, Route route) {
        Map<String, String[]> given;
        try {
            given = request.getParameterMap();
        } catch (IllegalArgumentException e) {
            throw new Refusal(400, "The address or the form is malformed, or has too many fields.");
        }
        given.forEach((name, values) -> {
            if (!route.parameters().contains(name)) {
                throw new Refusal(
                        400,
                        "The parameter \"" + name + "\" is unknown. This page takes "
                                + (route.parameters().isEmpty() ? "none" : String.join(", ", route.parameters()))
                                + ".");
            }
            if (values.length > 1 && !name.equals("ids")) {
                throw new Refusal(400, "The parameter \"" + name + "\" is given twice.");
            }
        });
    }
}
