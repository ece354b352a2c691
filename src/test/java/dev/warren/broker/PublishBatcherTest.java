package dev.warren.broker;

import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.PublishStatus;
import dev.warren.message.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PublishBatcherTest {
    private final CompletableFuture<Void> confirmed = new CompletableFuture<>();
    private final List<List<String>> sent = new CopyOnWriteArrayList<>();
    private PublishBatcher batcher = new PublishBatcher(Duration.ofHours(1));

    private record Caller(Thread thread, Future<Confirm> result) {}

    @AfterEach
    void confirm() {
        confirmed.complete(null);
    }

    @Test
    void concurrentCallersShareABatchAndEachGetsItsOwnConfirm() throws Exception {
        occupy("orders");
        List<Caller> callers =
                IntStream.range(0, 5).mapToObj(i -> call("m" + i, this::echo)).toList();
        assertThat(sent).isEmpty();

        confirm();

        for (int i = 0; i < callers.size(); i++) {
            assertThat(callers.get(i).result().get().detail()).isEqualTo("m" + i);
        }
        assertThat(sent).containsExactly(List.of("m0", "m1", "m2", "m3", "m4"));
    }

    @Test
    void aBusyQueueHoldsUpNoOther() {
        occupy("stuck");

        assertThat(batcher.send(message("orders", "free"), this::echo).detail()).isEqualTo("free");
    }

    @Test
    void aBatchIsSentAfterItsWaitThoughEarlierOnesAreNeverConfirmed() {
        batcher = new PublishBatcher(Duration.ofMillis(1));
        occupy("orders");

        assertThat(batcher.send(message("orders", "late"), this::echo).detail()).isEqualTo("late");
    }

    @Test
    void ifTheSenderFailsTheOthersAreUnconfirmedAndLaterOnesAreSent() throws Exception {
        occupy("orders");
        Caller first = call("first", messages -> {
            throw new IllegalStateException("broken");
        });
        Caller second = call("second", this::echo);

        confirm();

        assertThatThrownBy(first.result()::get).hasRootCauseMessage("broken");
        assertThat(second.result().get().status()).isEqualTo(PublishStatus.UNCONFIRMED);
        assertThat(batcher.send(message("orders", "next"), this::echo).detail()).isEqualTo("next");
    }

    @Test
    void anInterruptedCallerIsUnconfirmedAsItsMessageStillGoes() throws Exception {
        occupy("orders");
        Caller first = call("first", this::echo);
        Caller second = call("second", this::echo);

        second.thread().interrupt();

        assertThat(second.result().get().status()).isEqualTo(PublishStatus.UNCONFIRMED);
        confirm();
        assertThat(first.result().get().accepted()).isTrue();
        assertThat(sent).containsExactly(List.of("first", "second"));
    }

    private void occupy(String queue) {
        for (int i = 0; i < PublishBatcher.MAX_IN_FLIGHT; i++) {
            call(message(queue, "ahead"), messages -> {
                confirmed.join();
                return List.of(Confirm.ACCEPTED);
            });
        }
    }

    private Caller call(String body, Function<List<Envelope>, List<Confirm>> sender) {
        return call(message("orders", body), sender);
    }

    /** Returns when the caller waits. */
    private Caller call(Envelope message, Function<List<Envelope>, List<Confirm>> sender) {
        FutureTask<Confirm> result = new FutureTask<>(() -> batcher.send(message, sender));
        Thread thread = new Thread(result);
        thread.start();
        until(() -> thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.TIMED_WAITING);
        return new Caller(thread, result);
    }

    private List<Confirm> echo(List<Envelope> messages) {
        List<String> bodies = messages.stream().map(Envelope::text).toList();
        sent.add(bodies);
        return bodies.stream()
                .map(body -> new Confirm(PublishStatus.ACCEPTED, body))
                .toList();
    }

    private static Envelope message(String queue, String body) {
        return new Envelope("", queue, new AMQP.BasicProperties(), body.getBytes(UTF_8));
    }
}
