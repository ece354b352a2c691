package dev.warren.chaos;

import static dev.warren.chaos.Fault.Kind.CRASH_DATABASE;
import static dev.warren.chaos.Fault.Kind.CUT_BROKER;
import static dev.warren.chaos.Fault.Kind.CUT_DATABASE;
import static dev.warren.chaos.Fault.Kind.LOST_COMMIT_REPLY;
import static dev.warren.chaos.Fault.Kind.READ_ONLY_DATABASE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A short run of {@code ./warren chaos}: one node, and the faults that need no slow restart. */
class ChaosIT {
    private static final long SEED = 2;
    private static final int MESSAGES = 2_000;

    @Test
    void everyMessageIsAccountedFor(@TempDir Path directory) throws IOException {
        List<List<Fault>> rounds = Fault.plan(
                SEED, 5, List.of(LOST_COMMIT_REPLY, CUT_BROKER, CUT_DATABASE, READ_ONLY_DATABASE, CRASH_DATABASE));

        Report report = Run.perform(new Plan(SEED, MESSAGES, 1, rounds, Duration.ZERO, ""), directory, System.out);
        report.print(System.out);

        assertThat(report.cutShort()).isNull();
        assertThat(MessageAudit.Breach.values())
                .allSatisfy(breach ->
                        assertThat(report.audit().of(breach)).as(breach.words).isEmpty());
        assertThat(report.strayAttempts()).isEmpty();
        assertThat(report.audit().accepted).isGreaterThan(MESSAGES);
        assertThat(report.audit().dead).isPositive();
        assertThat(report.audit().sentOn).isPositive();
        assertThat(report.audit().replayed).isPositive();
    }
}
