package dev.warren.rest;

import dev.warren.PublishStatus;
import dev.warren.config.Settings;
import dev.warren.message.Texts;
import dev.warren.operations.Problem;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Reads request bodies whole, within a limit for each and a budget for all that are in memory at once. */
@Singleton
class RequestBodies {
    private static final int BUDGET =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 8);

    /** Bodies up to this size are bounded well enough by the number of threads. */
    private static final int FREE = 64 << 10;

    private final Semaphore budget = new Semaphore(BUDGET, true);
    private final Duration timeout;
    private final int maxMessageSize;

    @Inject
    RequestBodies(Settings settings) {
        timeout = settings.publishTimeout();
        maxMessageSize = settings.maxMessageSize();
    }

    <T> T readMessage(HttpServletRequest request, Function<byte[], T> use) {
        return read(request, maxMessageSize, "warren.publish.max-size", use);
    }

    /**
     * Passes the body to {@code use}, and counts it against the budget until that returns. Read headers before this, as
     * it also checks that the request was still whole.
     *
     * @param limitName the setting or rule that the limit comes from
     */
    <T> T read(HttpServletRequest request, int limit, String limitName, Function<byte[], T> use) {
        long declared = request.getContentLengthLong();
        if (declared > limit) {
            throw Problem.tooLarge("The body", limit, limitName);
        }
        int reserved = 0;
        try {
            InputStream in = request.getInputStream();
            byte[] body = in.readNBytes(declared >= 0 && declared <= FREE ? (int) declared : Math.min(FREE, limit) + 1);
            int most = declared >= 0 ? (int) declared : limit + 1;
            for (boolean more = body.length > FREE; more && body.length < most; ) {
                // A body of unknown length takes its share of the budget as it grows.
                int room = declared >= 0 ? most : (int) Math.min(most, 4L * body.length);
                reserved += reserve(Math.min(room, BUDGET) - reserved);
                int start = body.length;
                body = Arrays.copyOf(body, room);
                int length = start + in.readNBytes(body, start, room - start);
                more = length == room;
                body = more ? body : Arrays.copyOf(body, length);
            }
            if (body.length > limit) {
                throw Problem.tooLarge("The body", limit, limitName);
            }
            if (body.length < declared) {
                throw new EOFException("it is shorter than its Content-Length");
            }
            // A stopping Liberty can close the connection and wipe the request, which then reads as empty and
            // headerless.
            if (!request.getHeaderNames().hasMoreElements()) {
                throw Problem.of(PublishStatus.NOT_SENT, "The server closed the connection while reading the request.");
            }
            return use.apply(body);
        } catch (IOException e) {
            throw Problem.invalid("The body did not arrive whole: " + Texts.reason(e));
        } finally {
            if (reserved > 0) {
                budget.release(reserved);
            }
        }
    }

    private int reserve(int bytes) {
        try {
            if (budget.tryAcquire(bytes, timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return bytes;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw Problem.of(PublishStatus.NOT_SENT, "Too many large bodies are being posted at once.");
    }
}
