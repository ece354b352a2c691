package dev.warren.handler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Settings;
import dev.warren.message.Envelope;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Messages and settings for tests that call a handler directly. */
public final class HandlerFixtures {
    private HandlerFixtures() {}

    public static InboundMessage of(String body) {
        return of("id-1", body, null);
    }

    public static InboundMessage of(String id, String body, String progress) {
        Envelope envelope = new Envelope("", "test", new AMQP.BasicProperties(), body.getBytes(UTF_8));
        return new InboundMessage(
                "test", id, null, envelope, 1, progress, Instant.now().plusSeconds(60));
    }

    public static InboundMessage within(Duration timeout, String body) {
        return new InboundMessage(
                "test",
                "id-1",
                null,
                of(body).envelope(),
                1,
                null,
                Instant.now().plus(timeout));
    }

    /** Settings from keys without their {@code warren.} prefix. */
    public static Settings settings(Map<String, String> keys) {
        Map<String, String> all = new HashMap<>(Map.of("warren.broker.uri", "amqp://user:unused@localhost"));
        keys.forEach((key, value) -> all.put("warren." + key, value));
        return Settings.read(all.keySet(), all::get, Set.of());
    }

    public static Outcome.Failed assertPermanent(Outcome outcome, String... inError) {
        return assertFailed(outcome, true, inError);
    }

    public static Outcome.Failed assertRetried(Outcome outcome, String... inError) {
        return assertFailed(outcome, false, inError);
    }

    public static Outcome.Outage assertOutage(Outcome outcome, String inCause) {
        assertThat(outcome).isInstanceOf(Outcome.Outage.class);
        assertThat(((Outcome.Outage) outcome).cause()).contains(inCause);
        return (Outcome.Outage) outcome;
    }

    private static Outcome.Failed assertFailed(Outcome outcome, boolean permanent, String... inError) {
        assertThat(outcome).isInstanceOf(Outcome.Failed.class);
        Outcome.Failed failed = (Outcome.Failed) outcome;
        assertThat(failed.error()).contains(inError);
        assertThat(failed.permanent()).as(failed.error()).isEqualTo(permanent);
        return failed;
    }
}
