package dev.warren.runtime;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** MicroProfile Health. Anyone may read it, so it says what is down and not why. */
@ApplicationScoped
class Health {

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
    HealthCheck ready(Lifecycle lifecycle) {
        return () -> {
            WarrenRuntime runtime = lifecycle.runtime();
            HealthCheckResponseBuilder response = HealthCheckResponse.named("warren-ready");
            return runtime == null
                    ? response.withData("state", "starting").down().build()
                    : runtime.readiness(response);
        };
    }
}
