package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.PublishStatus;
import dev.warren.config.Settings;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.Parameters;
import dev.warren.operations.Problem;
import dev.warren.operations.Submissions;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;

/** Applies each page's {@link EndpointRules}, and checks a form's size and CSRF token. */
@Singleton
class ConsoleFilters implements DynamicFeature {
    /** In {@link EndpointRules.Accepts}: no parameter is refused as unknown. */
    static final String ANY_PARAMETER = "*";

    private static final int SMALL_FORM = 16 << 10;

    /** Room for the longest editable text, each byte of which may be sent as six. */
    private static final int LARGEST_FORM = 8 * EditableText.LARGEST;

    @Inject
    PageContext context;

    /** Read at the first upload: Warren's own start must be first to read the settings, as it reports a wrong one. */
    @Inject
    Provider<Settings> settings;

    @Inject
    Provider<Submissions> submissions;

    /** JAX-RS needs a public constructor. */
    public ConsoleFilters() {}

    @Override
    public void configure(ResourceInfo resource, FeatureContext features) {
        EndpointRules rules = new EndpointRules(resource.getResourceMethod());
        features.register((ContainerRequestFilter) call -> check(rules, call));
        features.register(new RepeatedForms(context, submissions::get), Priorities.USER + 1);
    }

    /** A form is read only once its sender and its size are known to be in order. */
    private void check(EndpointRules rules, ContainerRequestContext call) throws IOException {
        rules.checkAccess(call.getMethod(), call::getHeaderString, context.loggedIn() ? context.caller() : null);
        List<String> accepted = new ArrayList<>(rules.parameters());
        if (!context.onlyReads()) {
            checkSize(rules, context.request().getContentLengthLong());
            accepted.addAll(List.of(PageContext.CSRF_FIELD, RepeatedForms.FIELD));
        }
        Parameters given = context.readParameters();
        if (!accepted.contains(ANY_PARAMETER)) {
            given.only(accepted);
        }
        // The login form has no token yet. The check of its origin is all that protects it.
        if (!context.onlyReads()
                && rules.needsLogin()
                && !MessageDigest.isEqual(
                        context.text(PageContext.CSRF_FIELD).getBytes(UTF_8),
                        context.csrfToken().getBytes(UTF_8))) {
            throw new Problem(
                    403, "stale-form", "This form is not from your present login. Load the page again, and repeat it.");
        }
    }

    private void checkSize(EndpointRules rules, long length) {
        boolean upload = rules.parameters().contains("file");
        long limit = upload
                ? settings.get().maxMessageSize()
                : rules.needsLogin() && context.mayChange() ? LARGEST_FORM : SMALL_FORM;
        if (length < 0) {
            throw new Problem(411, "length-required", "A form must state its Content-Length.");
        }
        if (length > limit + (upload ? SMALL_FORM : 0)) {
            throw Problem.of(PublishStatus.TOO_LARGE, "This form takes at most " + Formats.size(limit) + ".");
        }
    }
}
