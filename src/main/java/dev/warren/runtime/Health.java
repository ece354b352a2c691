package dev.warren.runtime;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import java.util.Locale;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** MicroProfile Health. Anyone may read it, so it says what is down and not why. */
@ApplicationScoped
class Health {
    @Inject
    Lifecycle lifecycle;

    /** A restart fixes no outage, so liveness ignores them. */
    @Produces
    @Liveness
    HealthCheck live() {
        return () -> HealthCheckResponse.up("warren-live");
    }

    /**
     * With either dependency there is work to do, and the console has to stay within reach. A misconfigured database is
     * no outage: such an instance must not replace one that works.
     */
    @Produces
    @Readiness
    HealthCheck ready() {
        return () -> {
            Engine engine = lifecycle.engine();
            HealthCheckResponseBuilder response = HealthCheckResponse.named("warren-ready");
            if (engine == null) {
                return response.withData("state", "starting").down().build();
            }
            boolean broker = engine.supervisor.connected();
            boolean database = engine.database.isUp();
            boolean misconfigured = engine.database.isMisconfigured();
            return response.withData("state", engine.phase().name().toLowerCase(Locale.ROOT))
                    .withData(
                            "broker", !broker ? "down" : engine.sender.trouble().isPresent() ? "not publishing" : "up")
                    .withData("database", database ? "up" : misconfigured ? "misconfigured" : "down")
                    .status(engine.phase() == Engine.Phase.RUNNING && (broker || database) && !misconfigured)
                    .build();
        };
    }
}
