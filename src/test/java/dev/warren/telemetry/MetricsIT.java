package dev.warren.telemetry;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** The metrics, and the alert rules and pages that name them. */
class MetricsIT {
    @Test
    void needTheViewerRole() {
        API.as("viewer").get("/metrics").expect(200);
        API.get("/metrics").expect(200);
        API.as("publisher").get("/metrics").expect(403);
        assertThat(API.as(null).get("/metrics").expect(401).header("WWW-Authenticate"))
                .startsWith("Basic");
        new Api(API.base(), "viewer", "wrong").get("/metrics").expect(401);
    }

    @Test
    void gaugesFollowTheQueues() {
        API.publish("ops-scratch", Script.id("metrics"), "not JSON");

        eventually(() -> {
            String metrics = scrape();
            assertThat(value(metrics, "warren_queue_dead", "ops-scratch")).isEqualTo(1);
            assertThat(value(metrics, "warren_queue_consumers", "ops-scratch")).isEqualTo(1);
            assertThat(value(metrics, "warren_queue_waiting", "ops-scratch")).isZero();
            assertThat(value(metrics, "warren_broker_up", "")).isEqualTo(1);
            assertThat(value(metrics, "warren_database_up", "")).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(strings = {"alerts.yml", "monitoring.md", "runbook.md"})
    void everyMetricThatIsNamedIsServed(String page) throws IOException {
        List<String> named = find("\\b(warren_\\w+)", page);
        assertThat(named).isNotEmpty();
        eventually(() -> assertThat(scrape().lines().map(line -> line.replaceFirst("[{ ].*", "")))
                .containsAll(named));
    }

    @Test
    void everyAlertHasItsEntryInTheRunbook() throws IOException {
        assertThat(find("## (Warren\\w+)", "runbook.md")).isNotEmpty().isEqualTo(find("alert: (\\w+)", "alerts.yml"));
    }

    private static List<String> find(String pattern, String page) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Path.of("docs", page)))
                .results()
                .map((MatchResult match) -> match.group(1))
                .toList();
    }

    private static String scrape() {
        return API.as("viewer").get("/metrics").expect(200).text();
    }

    private static double value(String metrics, String name, String queue) {
        return metrics.lines()
                .filter(line -> line.startsWith(name + "{") && line.contains(queue))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElse(Double.NaN);
    }
}
