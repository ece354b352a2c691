package dev.warren.console;

import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/** One address of the console, and the parameters that it takes. */
record Route(String method, String path, Access access, Handler handler, Set<String> parameters) {
    enum Access {
        ANYONE,
        VIEWER,
        ADMIN
    }

    interface Handler {
        void answer(Visit visit) throws IOException;
    }

    static Route show(String path, Handler handler, String... parameters) {
        return new Route("GET", path, Access.VIEWER, handler, Set.of(parameters));
    }

    static Route change(String path, Handler handler, String... parameters) {
        return new Route("POST", path, Access.ADMIN, handler, Set.of(parameters)).and(Set.of(Guard.CSRF_FIELD));
    }

    Route openTo(Access other) {
        return new Route(method, path, other, handler, parameters);
    }

    Route and(Collection<String> more) {
        Set<String> all = new TreeSet<>(parameters);
        all.addAll(more);
        return new Route(method, path, access, handler, all);
    }
}
