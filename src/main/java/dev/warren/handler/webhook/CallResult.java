package dev.warren.handler.webhook;

import java.time.Duration;

/** How an HTTP request ended. */
public sealed interface CallResult {
    /** The delay is zero if the response asked for none. Of a long or slow body, this is the start or nothing. */
    record Response(int status, Duration retryAfter, String body) implements CallResult {}

    /** Nothing of the request was sent. */
    record NotConnected(String reason) implements CallResult {}

    /** The connection ended with no response, so the receiver may have taken the request. */
    record Disconnected(String reason) implements CallResult {}

    /** The deadline passed, or the caller was interrupted. */
    record TimedOut() implements CallResult {}
}
