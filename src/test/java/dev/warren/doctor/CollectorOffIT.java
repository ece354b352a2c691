package dev.warren.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.Destinations;
import dev.warren.config.Settings;
import dev.warren.doctor.Report.Finding;
import dev.warren.testing.PrivateService;
import dev.warren.testing.TestBroker;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorOffIT {
    @Test
    void whatNeedsStatisticsIsUncheckedAndDeclarationsAreStillJudged(@TempDir Path directory) {
        try (PrivateService node =
                new PrivateService("rabbitmq", directory, "management_agent.disable_metrics_collector = true")) {
            node.start();
            try (TestBroker broker = node.newVirtualHost()) {
                broker.with(channel -> channel.queueDeclare("levels", true, false, false, Map.of("x-max-priority", 9)));
                Settings settings = Fixtures.settings(
                        broker.virtualHost(), broker.managementUri().toString());

                Report report = new Doctor(settings).examine(List.of(), Destinations.ALL);

                assertThat(report.findings()).extracting(Finding::rule).containsExactly("too-many-priorities");
                Map<String, String> unchecked = new HashMap<>(Fixtures.unchecked(report));
                // Whether policies show without the collector depends on the version.
                unchecked.keySet().removeAll(Set.of("no-dead-letter", "legacy-queue"));
                assertThat(unchecked.remove("not-durable")).contains("message_bytes", "levels");
                assertThat(unchecked.values())
                        .hasSize(Fixtures.RULES - 4)
                        .allMatch(why -> why.contains("metrics collector"));
                assertThat(new ManagementApi(settings).unacked("levels")).isEmpty();
            }
        }
    }
}
