package dev.warren.console;

import dev.warren.login.Authenticator;
import dev.warren.message.Texts;
import dev.warren.operations.Caller;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.EndpointRules.AlsoFor;
import dev.warren.operations.Problem;
import dev.warren.telemetry.FailureLog;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** Logging in with a password or by single sign-on, and out again. */
@Path("/")
@Singleton
public class LoginPages {
    private static final Logger LOG = Logger.getLogger(LoginPages.class.getName());
    private static final FailureLog FAILURES = new FailureLog(LOG);

    /** Only the console's own addresses, so that a link to the login cannot lead on to another site. */
    private static final Pattern OWN_ADDRESS = Pattern.compile(Link.ROOT + "(/[a-z-]*+)*+(\\?[!-~]*+)?");

    private final PageContext context;
    private final LoginService logins;
    private final Authenticator authenticator;
    private final SingleSignOn signOn;

    @Inject
    public LoginPages(PageContext context, LoginService logins, Authenticator authenticator, SingleSignOn signOn) {
        this.context = context;
        this.logins = logins;
        this.authenticator = authenticator;
        this.signOn = signOn;
    }

    @GET
    @Path("login")
    @AlsoFor(EndpointRules.ANYONE)
    @Accepts("next")
    public Response form() {
        return context.loggedIn() ? context.redirect(own(next())) : page(200, "", next(), false);
    }

    @POST
    @Path("login")
    @AlsoFor(EndpointRules.ANYONE)
    @Accepts({"user", "password", "next"})
    public Response logIn(@Context HttpServletRequest request) {
        String user = context.text("user").strip();
        Caller caller =
                authenticator.withForm(request, user, context.text("password")).orElse(null);
        if (caller == null) {
            return refuse("The user name or the password is wrong.");
        }
        if (!caller.hasRole(EndpointRules.VIEWER)) {
            return refuse("The console needs the role admin or viewer.");
        }
        logins.begin(context.cookies(), caller);
        signOn.forgetIdToken();
        LOG.info(() -> Texts.forLog(user) + " logged in to the console");
        return context.redirect(own(next()));
    }

    @GET
    @Path("login/sso")
    @AlsoFor(EndpointRules.ANYONE)
    @Accepts({"next", "again"})
    public Response beginSignOn() {
        try {
            return context.redirect(
                    signOn.begin(own(next()), !context.text("again").isEmpty()));
        } catch (Problem problem) {
            return signOnFailed(problem, next());
        }
    }

    @GET
    @Path(SingleSignOn.CALLBACK)
    @AlsoFor(EndpointRules.ANYONE)
    @Accepts(ConsoleFilters.ANY_PARAMETER) // providers add their own
    public Response finishSignOn() {
        try {
            Caller caller = signOn.finish();
            logins.begin(signOn.cookies(), caller);
            LOG.info(() -> caller.user() + " logged in to the console by single sign-on");
            return context.redirect(own(signOn.next()));
        } catch (Problem problem) {
            return signOnFailed(problem, signOn.next());
        }
    }

    @POST
    @Path("logout")
    @AlsoFor(EndpointRules.VIEWER)
    public Response logOut() {
        logins.end(context.cookies());
        signOn.forgetIdToken();
        try {
            return context.redirect(signOn.logoutAddress().orElse(Link.to("/login")), "You are logged out.");
        } catch (Problem problem) {
            return context.redirect(
                    Link.to("/login"), "You are logged out here, but not at the provider. " + problem.getMessage());
        }
    }

    /** Not with 401, which must offer a scheme, and then the browser would open its own dialog. */
    private Response refuse(String reason) {
        return page(403, reason, next(), false);
    }

    /** After a refusal the provider is told to ask who it is, or it would send the same person straight back. */
    private Response signOnFailed(Problem problem, String next) {
        String reason = String.valueOf(problem.getMessage());
        FAILURES.log("A sign-on failed", reason, null);
        return page(problem.status(), reason, next, problem.status() == 403);
    }

    private Response page(int status, String problem, String next, boolean askAgain) {
        String signOnLink = signOn.isOn() ? Link.to("/login/sso", "next", next, "again", askAgain ? "true" : "") : "";
        return context.render(
                Response.status(status), "login", Map.of("problem", problem, "next", next, "signOnLink", signOnLink));
    }

    private String next() {
        return context.text("next");
    }

    private static String own(String address) {
        return OWN_ADDRESS.matcher(address).matches() ? address : Link.ROOT;
    }
}
