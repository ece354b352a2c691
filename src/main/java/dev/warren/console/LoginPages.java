package dev.warren.console;

import dev.warren.login.Authenticator;
import dev.warren.message.Texts;
import dev.warren.operations.Caller;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.EndpointRules.AlsoFor;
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

/** Logging in with a password, and out again. */
@Path("/")
@Singleton
public class LoginPages {
    private static final Logger LOG = Logger.getLogger(LoginPages.class.getName());

    /** Only the console's own addresses, so that a link to the login cannot lead on to another site. */
    private static final Pattern OWN_ADDRESS = Pattern.compile(Link.ROOT + "(/[a-z-]*+)*+(\\?[!-~]*+)?");

    private final PageContext context;
    private final LoginService logins;
    private final Authenticator authenticator;

    @Inject
    public LoginPages(PageContext context, LoginService logins, Authenticator authenticator) {
        this.context = context;
        this.logins = logins;
        this.authenticator = authenticator;
    }

    @GET
    @Path("login")
    @AlsoFor(EndpointRules.ANYONE)
    @Accepts("next")
    public Response form() {
        return context.loggedIn() ? context.redirect(next()) : context.render("login", Map.of("problem", ""));
    }

    @POST
    @Path("login")
    @AlsoFor(EndpointRules.ANYONE)
    @Accepts({"user", "password", "next"})
    public Response logIn(@Context HttpServletRequest request) {
        String user = context.text("user").strip();
        Caller caller = authenticator
                .withPassword(request, user, context.text("password"))
                .orElse(null);
        if (caller == null) {
            return refuse("The user name or the password is wrong.");
        }
        if (!caller.hasRole(EndpointRules.VIEWER)) {
            return refuse("The console needs the role admin or viewer.");
        }
        logins.begin(context.cookies(), caller);
        LOG.info(() -> Texts.forLog(user) + " logged in to the console");
        return context.redirect(next());
    }

    @POST
    @Path("logout")
    @AlsoFor(EndpointRules.VIEWER)
    public Response logOut() {
        logins.end(context.cookies());
        return context.redirect(Link.to("/login"), "You are logged out.");
    }

    /** Not with 401, which must offer a scheme, and then the browser would open its own dialog. */
    private Response refuse(String reason) {
        return context.render(Response.status(Response.Status.FORBIDDEN), "login", Map.of("problem", reason));
    }

    private String next() {
        return OWN_ADDRESS.matcher(context.text("next")).matches() ? context.text("next") : Link.ROOT;
    }
}
