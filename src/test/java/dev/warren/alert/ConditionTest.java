package dev.warren.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.Settings;
import dev.warren.store.Age;
import dev.warren.store.AlertTable.CauseCount;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConditionTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final AlertSettings SETTINGS = new AlertSettings(Duration.ofMinutes(1), Duration.ofMinutes(5));

    @Test
    void aQueueWithVeryManyCausesHasOneAlertAndHidesNoOtherQueue() {
        List<CauseCount> causes = new ArrayList<>(List.of(new CauseCount("quiet", "a", "permanent", 1)));
        IntStream.range(0, Condition.MAX_CAUSES).forEach(i -> causes.add(new CauseCount("loud", "" + i, "expired", 1)));
        assertThat(due(Condition.ofDeadLetters(causes))).hasSize(causes.size());

        causes.add(new CauseCount("loud", "one more", "expired", 1));
        List<Condition> conditions = Condition.ofDeadLetters(causes);

        assertThat(due(conditions)).containsExactly("many-causes:loud", "dead-letters:a");
        assertThat(conditions).extracting(Condition::key).contains("dead-letters:0");
    }

    @Test
    void aWaitingQueueIsOneAlertThatDoesNotQuoteItsCause() {
        List<Condition> conditions = of(false, report("password=hunter2", true, 3_600));

        assertThat(due(conditions)).containsExactly("waiting:a&b");
        assertThat(conditions).extracting(Condition::key).contains("backlog:a&b");
        assertThat(conditions.toString()).contains("/queue?name=a%26b").doesNotContain("hunter2");
    }

    @Test
    void aBacklogCountsFromItsAgeAlsoWhilePaused() {
        assertThat(of(false, report(null, true, 299))).isEmpty();
        assertThat(due(of(false, report(null, true, 301)))).containsExactly("backlog:a&b");
        assertThat(due(of(true, report("down", true, 301)))).containsExactly("backlog:a&b");
    }

    @Test
    void anInstanceWithoutTheBrokerMakesNoQueueWaitButAMissingQueueDoes() {
        assertThat(of(false, report("no broker", false, 0), report(null, true, 0)))
                .isEmpty();
        assertThat(due(of(false, report("no such queue", false, 0)))).containsExactly("waiting:a&b");
    }

    @Test
    void aQueueWhoseApplicationHasStoppedIsWaitingUnlessItIsPaused() {
        assertThat(due(of(false))).containsExactly("waiting:a&b");
        assertThat(of(false).get(0).detail()).contains("No instance", "forget it");
        assertThat(of(true)).isEmpty();
    }

    /** The keys of the alerts after an hour of these. */
    private static List<String> due(List<Condition> conditions) {
        return ConditionHistory.beginning(NOW, SETTINGS.settle())
                .with(conditions, NOW)
                .with(conditions, NOW.plusSeconds(3_600))
                .due()
                .stream()
                .map(Alert::key)
                .toList();
    }

    private static List<Condition> of(boolean paused, QueueReport... reports) {
        Settings settings = AlertSettingsTest.settings("alerts.backlog=5m");
        return Condition.ofQueue(
                new RegisteredQueue(settings.javaQueue("a&b"), "java", false, paused ? NOW : null, 0, List.of(reports)),
                SETTINGS,
                NOW);
    }

    private static QueueReport report(String cause, boolean connected, int oldestSeconds) {
        Instant oldest = NOW.minusSeconds(oldestSeconds);
        return new QueueReport(
                UUID.randomUUID(),
                cause,
                null,
                connected,
                false,
                null,
                1,
                0,
                1,
                1,
                Age.exact(oldest),
                Duration.ZERO,
                Duration.ZERO);
    }
}
