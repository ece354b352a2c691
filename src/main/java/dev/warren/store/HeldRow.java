package dev.warren.store;

import dev.warren.message.Envelope;
import dev.warren.message.Requester;
import dev.warren.message.WireForm;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a worker needs to know of a held message.
 *
 * @param runAs the id to claim in place of the message's own, for a replayed conflict
 * @param failures the place in the retry schedule
 * @param startedBy the instance that began to run it alone, and has not recorded an end
 * @param first the route and properties of its first delivery, with no body
 * @param requesters those of its first delivery and of its repeats
 */
public record HeldRow(
        UUID id,
        String queue,
        String messageId,
        @Nullable String runAs,
        HeldState state,
        int generation,
        int failures,
        int attemptCount,
        byte @Nullable [] orderKey,
        boolean suspect,
        @Nullable UUID startedBy,
        @Nullable String progress,
        Envelope first,
        List<Requester> requesters) {

    static final String COLUMNS = """
            id, queue, message_id, run_as, state, generation, failures, attempt_count, order_key, suspect, started_by,
            progress, exchange, routing_key, properties, requesters""";

    /** Stands for the delivery that the producer sent, which has no mark. A row awaits that after a requeue. */
    public static final int ORIGINAL_GENERATION = 0;

    /** Whether a copy of that generation is the one to run. It may arrive before the relay has noted it as sent. */
    public boolean awaits(int copyGeneration) {
        return generation == copyGeneration
                && (state == HeldState.RETRYING || state == HeldState.SENT || state == HeldState.FORWARDED);
    }

    /** The first delivery's route and properties around the body that a copy has brought. */
    public Envelope withBody(byte[] body) {
        return new Envelope(first.exchange(), first.routingKey(), first.properties(), body);
    }

    static HeldRow read(ResultSet row) throws SQLException {
        Envelope first = envelope(row, new byte[0]);
        Array repeats = row.getArray("requesters");
        Stream<byte[]> encoded = repeats == null ? Stream.empty() : Stream.of((byte[][]) repeats.getArray());
        List<Requester> requesters = Stream.concat(Stream.of(first.properties()), encoded.map(WireForm::decode))
                .flatMap(properties -> Stream.ofNullable(Requester.of(properties)))
                .toList();
        return new HeldRow(
                row.getObject("id", UUID.class),
                row.getString("queue"),
                Sql.text(row, "message_id"),
                row.getBytes("run_as") == null ? null : Sql.text(row, "run_as"),
                HeldState.of(row.getString("state")),
                row.getInt("generation"),
                row.getInt("failures"),
                row.getInt("attempt_count"),
                row.getBytes("order_key"),
                row.getBoolean("suspect"),
                row.getObject("started_by", UUID.class),
                row.getString("progress"),
                first,
                requesters);
    }

    /** Reads the columns {@code exchange}, {@code routing_key} and {@code properties}. */
    public static Envelope envelope(ResultSet row, byte[] body) throws SQLException {
        return new Envelope(
                Sql.text(row, "exchange"),
                Sql.text(row, "routing_key"),
                WireForm.decode(row.getBytes("properties")),
                body);
    }
}
