package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.OutboundMessage;
import dev.warren.config.Settings;
import dev.warren.publish.MessagePreparer;
import dev.warren.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delayed messages in a database whose clock differs from the instance's. */
class DueTimeIT {
    private static final Map<String, String> KEYS = Map.of("warren.broker.uri", "amqp://127.0.0.1");

    private final TestDatabase database = TestDatabase.create();

    @AfterEach
    void drop() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {-5, 5})
    void aDelayKeepsItsLengthAndATimeItsValue(int hoursAhead) {
        assertThat(new Migrations().apply(database.dataSource())).isEmpty();
        database.execute("""
                create function public.clock_timestamp() returns timestamptz return now() + interval '%d h';
                alter database %s set search_path = public, pg_catalog
                """.formatted(hoursAhead, database.name()));
        OutboundMessage message = OutboundMessage.toQueue("timers", "ring");
        Instant there = Instant.now().plus(Duration.ofHours(hoursAhead));

        assertThat(hoursUntilDue(message.withDelay(Duration.ofHours(2)).withId("delay")))
                .isEqualTo(2);
        assertThat(hoursUntilDue(
                        message.withDeliverAt(there.plus(Duration.ofHours(3))).withId("time")))
                .isEqualTo(3);
        assertThat(hoursUntilDue(message.withDeliverAt(Instant.EPOCH).withId("past")))
                .isZero();
        assertThat(hoursUntilDue(message.withDeliverAt(Instant.MIN).withId("earliest")))
                .isZero();
        assertThat(hoursUntilDue(message.withDelay(Duration.ofHours(-2)).withId("negative")))
                .isZero();
        assertThat(hoursUntilDue(message.withDelay(Duration.ofDays(3_000)).withId("long")))
                .isEqualTo(72_000);
    }

    private long hoursUntilDue(OutboundMessage message) {
        try (StandaloneDatabase tables = new StandaloneDatabase(database.dataSource())) {
            tables.schedule(new MessagePreparer(queue -> null, Settings.read(KEYS.keySet(), KEYS::get, Set.of()))
                    .prepare(message)
                    .scheduled());
        }
        return database.number("""
                select round(extract(epoch from due_at - clock_timestamp()) / 3600) from warren.held
                where message_id = convert_to(?, 'UTF8')
                """, message.id());
    }
}
