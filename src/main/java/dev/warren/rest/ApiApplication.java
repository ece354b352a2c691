package dev.warren.rest;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** The HTTP API. */
@ApplicationPath("/api")
public class ApiApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                PublishResource.class,
                RequestResource.class,
                QueueResource.class,
                DeadLetterResource.class,
                TriageResource.class,
                ApiFilters.class,
                ProblemMapper.class);
    }
}
