package dev.warren.handler.webhook;

import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/**
 * The body of an answer, which is never waited for long: the status has said all. A short one is read to its end only so
 * that the connection can be used again.
 */
final class IgnoredBody implements HttpResponse.BodySubscriber<IgnoredBody> {
    private static final long MOST_BYTES = 64 << 10;
    private static final long MOST_MILLIS = 250;

    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private long bytes;

    /** Closes the connection unless the body ends in a moment. */
    void dismiss() {
        try {
            if (ended.await(MOST_MILLIS, TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        cutOff();
    }

    @Override
    public CompletionStage<IgnoredBody> getBody() {
        return CompletableFuture.completedStage(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription started) {
        subscription.complete(started);
        started.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        bytes += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
        if (bytes > MOST_BYTES) {
            cutOff();
        }
    }

    @Override
    public void onError(Throwable error) {
        ended.countDown();
    }

    @Override
    public void onComplete() {
        ended.countDown();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
    private void cutOff() {
        subscription.thenAccept(Flow.Subscription::cancel);
        ended.countDown();
    }
}
