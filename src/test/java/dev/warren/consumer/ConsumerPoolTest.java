package dev.warren.consumer;

import static dev.warren.consumer.Samples.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.Capacity;
import dev.warren.config.SettingsSection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsumerPoolTest {
    private final List<Runnable> running = new ArrayList<>();
    private final List<String> ran = new ArrayList<>();
    private final ConsumerPool pool = new ConsumerPool(running::add, 35);

    @Test
    void tenSlowQueuesLeaveSlotsForOthers() {
        IntStream.range(0, 200).forEach(i -> pool.executorFor("q" + i));
        IntStream.range(0, 40).forEach(i -> submit("q" + i / 4));
        int slow = running.size();
        assertThat(slow).isLessThan(35);

        submit("q199");
        running.get(slow).run();
        assertThat(ran).containsExactly("q199");
    }

    @Test
    void aLoneQueueMayUseEverySlotAndNoMore() {
        IntStream.range(0, 40).forEach(i -> submit("alone"));
        assertThat(running).hasSize(35);
        assertThat(pool.shouldYield(Duration.ofMillis(50).toNanos())).isTrue();
    }

    @Test
    void aFreedSlotGoesToTheQueueThatHasFewest() {
        IntStream.range(0, 40).forEach(i -> submit("busy"));
        submit("late");
        running.get(0).run();
        running.get(35).run();
        assertThat(ran).containsExactly("busy", "late");
    }

    @Test
    void aThreadThatIsGivenUpFreesItsSlotOnce() {
        pool.executorFor("busy").execute(() -> {
            pool.freeSlotOf(Thread.currentThread());
            assertThat(running).hasSize(36);
        });
        IntStream.range(0, 40).forEach(i -> submit("busy"));

        running.get(0).run();

        assertThat(running).hasSize(36);
    }

    @Test
    void theShardsOfASerialQueueTakeTurns() {
        pool.makeSerial("serial");
        List.of("serial", "serial", "other").forEach(this::submit);
        assertThat(running).hasSize(2);

        running.get(0).run();

        assertThat(running).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({",, 35, 125, 5", "200, 128, 72, 24, 20", "10, 33, 1, 1, 1"})
    void connectionsAndThreadsAreSharedOut(
            String connections, String threads, int transactional, int remote, int leases) {
        assertThat(capacity(connections, threads)).isEqualTo(new Capacity(transactional, remote, leases));
    }

    @Test
    void tooFewConnectionsOrThreadsAreRefused() {
        assertThatThrownBy(() -> capacity("9", null)).hasMessage("WARREN_DB_POOL_SIZE is 9. It must be at least 10.");
        assertThatThrownBy(() -> capacity(null, "32")).hasMessage("WARREN_THREADS is 32. It must be at least 33.");
    }

    private static Capacity capacity(String connections, String threads) {
        return Capacity.of(new SettingsSection("", key -> key.equals("threads") ? threads : connections));
    }

    private void submit(String queue) {
        pool.executorFor(queue).execute(() -> ran.add(queue));
    }
}
