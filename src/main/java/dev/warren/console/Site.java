package dev.warren.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Answers each request: finds its login and its route, has it checked, and shows what went wrong. */
@Singleton
class Site {
    /** Related pages and their actions. */
    interface SettingsSection {
        List<Route> routes();
    }

    private final Logins logins;
    private final Guard guard;
    private final Map<String, Route> routes;

    @Inject
    Site(Logins logins, Guard guard, @Any Instance<SettingsSection> sections) {
        this.logins = logins;
        this.guard = guard;
        this.routes = sections.stream()
                .flatMap(section -> section.routes().stream())
                .collect(Collectors.toUnmodifiableMap(route -> route.method() + " " + route.path(), route -> route));
    }

    void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Visit visit = new Visit(
                request,
                response,
                logins.find(new Cookies(request, response)::get).orElse(null));
        String path = requireNonNullElse(request.getPathInfo(), "").replaceFirst("/$", "");
        Route route = routes.get((visit.reading() ? "GET" : request.getMethod()) + " " + path);
        try {
            if (!visit.loggedIn() && (route == null || route.access() != Route.Access.ANYONE)) {
                askToLogIn(visit);
            } else if (route == null) {
                throw new Refusal(404, "The console has no such page.");
            } else {
                guard.check(visit, route);
                route.handler().answer(visit);
            }
        } catch (RuntimeException e) {
            Refusal refusal = Refusal.of(e);
            visit.render(refusal.status(), "refusal", Map.of("refusal", refusal));
        }
    }

    /** A page that is open stays so, with whatever was typed into it. */
    private static void askToLogIn(Visit visit) {
        if (visit.scripted()) {
            throw new Refusal(403, "Your login has ended. Reload this page to log in again.");
        }
        boolean elsewhere = visit.reading() && !visit.address().equals(Link.ROOT);
        visit.redirect(Link.to("/login", "next", elsewhere ? visit.address() : ""));
    }
}
