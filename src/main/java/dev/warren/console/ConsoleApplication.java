package dev.warren.console;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** The console. */
@ApplicationPath(Link.ROOT)
public class ConsoleApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                LoginPages.class,
                QueuePages.class,
                DeadLetterPages.class,
                BulkPages.class,
                TriagePages.class,
                ConsoleFilters.class,
                ProblemPage.class);
    }
}
