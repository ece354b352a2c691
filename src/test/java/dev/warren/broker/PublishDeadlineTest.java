package dev.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PublishDeadlineTest {
    private final long inAnHour = System.nanoTime() + Duration.ofHours(1).toNanos();
    private final Semaphore free = new Semaphore(1);

    @BeforeEach
    void interrupt() {
        Thread.currentThread().interrupt();
    }

    @AfterEach
    void theInterruptIsKept() {
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anInterruptEndsACallersOwnWait() {
        assertThatThrownBy(() -> new PublishDeadline(inAnHour, true).await(free::tryAcquire))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void aWaitForOthersGoesOn() throws Exception {
        assertThat(new PublishDeadline(inAnHour, false).<Boolean>await(free::tryAcquire))
                .isTrue();
    }

    @Test
    void aWaitForOthersStillEndsAtItsDeadline() {
        PublishDeadline brief = new PublishDeadline(System.nanoTime() + 1_000_000, false);

        assertThatThrownBy(() -> brief.await(new CompletableFuture<>()::get)).isInstanceOf(TimeoutException.class);
    }
}
