package dev.warren.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.doctor.Report;
import dev.warren.operations.Overview;
import dev.warren.operations.Parameters;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatsTest {
    @Test
    void roundingLosesLittle() {
        assertThat(Formats.span(Duration.ofHours(71))).isEqualTo("2 days 23 h");
        assertThat(Formats.span(Duration.ofDays(7))).isEqualTo("7 days");
        assertThat(Formats.rate(12.5)).isEqualTo("12.5");
        assertThat(Formats.rate(50)).isEqualTo("50");
    }

    @Test
    void aFilterTakesATimeAsThePagesPrintIt() {
        Instant time = Instant.parse("2030-01-31T09:00:00Z");
        assertThat(Parameters.NONE.with("since", Formats.exact(time)).filter().since())
                .isEqualTo(time);
    }

    @Test
    void aBlockedBrokerIsNotCalledOutOfReach() {
        Overview.Dependency blocked = new Overview.Dependency(false, true, "low on disk", Instant.EPOCH);
        Overview.Dependency up = new Overview.Dependency(true, false, null, Instant.EPOCH);
        assertThat(StatusWarning.outages(new Overview.Status("one", blocked, up, 0, 1, 0L, 0.0, 0L, false)))
                .extracting(StatusWarning::headline)
                .containsExactly("The broker has a resource alarm");
    }

    @Test
    void criticalFindingsAreOneWarningForEachRule() {
        Overview.Dependency up = new Overview.Dependency(true, false, null, Instant.EPOCH);
        List<Report.Finding> findings = Stream.of("queue a", "queue b")
                .map(subject ->
                        new Report.Finding("redelivery-loop", Report.Severity.CRITICAL, subject, "It spins.", "", ""))
                .toList();

        assertThat(StatusWarning.all(
                        new Overview.Status("one", up, up, 0, 1, 0L, 0.0, 0L, false), List.of(), List.of(), findings))
                .containsExactly(new StatusWarning(
                        "bad",
                        "The doctor has 2 critical findings: redelivery-loop",
                        "Queue a: It spins.",
                        null,
                        "/console/doctor"));
    }
}
