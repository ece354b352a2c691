package dev.warren.console;

import dev.warren.message.Texts;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** Logging in against the server's user registry, and out again. */
@Singleton
class LoginPages implements Site.SettingsSection {
    private static final Logger LOG = Logger.getLogger(LoginPages.class.getName());

    /** Only the console's own addresses, so that a link to the login cannot lead on to another site. */
    private static final Pattern OWN_ADDRESS = Pattern.compile(Link.ROOT + "(/[a-z-]*+)*+(\\?[!-~]*+)?");

    private final Logins logins;

    @Inject
    LoginPages(Logins logins) {
        this.logins = logins;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.show("/login", this::form, "next").openTo(Route.Access.ANYONE),
                Route.change("/login", this::logIn, "user", "password", "next").openTo(Route.Access.ANYONE),
                Route.change("/logout", this::logOut).openTo(Route.Access.VIEWER));
    }

    private void form(Visit visit) throws IOException {
        if (visit.loggedIn()) {
            visit.redirect(next(visit));
        } else {
            visit.render("login", Map.of("problem", ""));
        }
    }

    private void logIn(Visit visit) throws IOException {
        HttpServletRequest request = visit.request();
        String user = visit.text("user").strip();
        if (!authenticate(request, user, visit.text("password"))) {
            // Not 401, which must offer a scheme, and then the browser would open its own dialog.
            visit.render(403, "login", Map.of("problem", "The user name or the password is wrong."));
        } else if (request.isUserInRole("admin") || request.isUserInRole("viewer")) {
            logins.end(visit.cookies());
            logins.begin(visit.cookies(), request.getRemoteUser(), request.isUserInRole("admin"));
            LOG.info(() -> Texts.forLog(user) + " logged in to the console");
            visit.redirect(next(visit));
        } else {
            visit.render(403, "login", Map.of("problem", "The console needs the role admin or viewer."));
        }
    }

    private static boolean authenticate(HttpServletRequest request, String user, String password) {
        if (user.isEmpty() || password.isEmpty()) {
            return false;
        }
        try {
            if (request.getUserPrincipal() != null) {
                // The browser has sent the Basic login that it remembers from the API.
                request.logout();
            }
            request.login(user, password);
            return true;
        } catch (ServletException wrong) {
            return false;
        }
    }

    private void logOut(Visit visit) {
        logins.end(visit.cookies());
        visit.redirect(Link.to("/login"), "You are logged out.");
    }

    private static String next(Visit visit) {
        return OWN_ADDRESS.matcher(visit.text("next")).matches() ? visit.text("next") : Link.ROOT;
    }
}
