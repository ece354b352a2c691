package dev.warren.store;

import static java.util.Objects.requireNonNull;

import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Query;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/**
 * The ids that each queue has handled, through JPA: the entity is {@link InboxEntry}, and its named queries are in
 * {@code META-INF/warren-orm.xml}. An id is claimed in the handler's transaction, and stands or falls with it.
 * The id of a held message is here too, with no hash, so an id that is not here needs no look for a held row.
 */
@Singleton
public class Inbox {
    /**
     * What was there already for the ids of a claim.
     *
     * @param handled the ids that were in the inbox, and so could not be claimed, with the hash of their content
     * @param heldRows for each id that has one, the held row with the same content
     */
    public record Known(Map<String, Long> handled, Map<String, UUID> heldRows) {}

    private final EntityManager entities;

    @Inject
    Inbox(WarrenPersistenceUnit persistence) {
        this.entities = persistence.entities();
    }

    /** Claims the ids, waiting 2 s for a concurrent transaction that holds one, and sets the transaction's time-outs. */
    public Known claim(Sql sql, String queue, Map<String, Fingerprint> ids, Duration timeout) {
        Known known = new Known(new HashMap<>(), new HashMap<>());
        if (ids.isEmpty()) {
            return known;
        }
        // In one order, so that two claims cannot wait for each other.
        Map<byte[], String> byKey = new TreeMap<>(Arrays::compareUnsigned);
        ids.keySet().forEach(id -> byKey.put(Ids.indexKey(id), id));
        long[] hashes = byKey.values().stream()
                .mapToLong(id -> requireNonNull(ids.get(id)).hash())
                .toArray();
        Object[] parameters = {
            queue, byKey.keySet().toArray(byte[][]::new), hashes, Sql.millis(timeout), sql.transactionTag()
        };
        List<?> rows = run("claim", Query::getResultList, parameters);
        for (Object row : rows) {
            Object[] columns = (Object[]) row;
            String id = requireNonNull(byKey.get((byte[]) columns[0]));
            long hash = (Long) columns[1];
            if (columns[2] == null) {
                known.handled().put(id, hash);
            } else if (requireNonNull(ids.get(id)).matches(hash)) {
                known.heldRows().put(id, UUID.fromString((String) columns[2]));
            }
        }
        return known;
    }

    /** The cheapest claim, which also sets the transaction's time-outs. Returns false if the id is handled or held. */
    public boolean claimNew(Sql sql, String queue, String id, Fingerprint content, Duration timeout) {
        long millis = Sql.millis(timeout);
        Object[] parameters = {
            queue,
            Ids.indexKey(id),
            content.hash(),
            Long.toString(millis),
            Long.toString(millis + 2_000),
            sql.transactionTag()
        };
        return run("claimNew", Query::executeUpdate, parameters) == 1;
    }

    /** Gives up claims that this transaction made, for messages that it stores or skips. Their ids stay, as not handled. */
    public void unclaim(String queue, List<String> ids) {
        if (!ids.isEmpty()) {
            run(
                    "unclaim",
                    Query::executeUpdate,
                    queue,
                    ids.stream().map(Ids::indexKey).toArray(byte[][]::new));
        }
    }

    /** When the id was handled, if the inbox has it. Call it inside a transaction. */
    public Optional<Instant> processedAt(String queue, String id) {
        List<?> times = run("processedAt", Query::getResultList, queue, Ids.indexKey(id));
        return times.stream().findFirst().map(time -> ((Timestamp) time).toInstant());
    }

    /** Deletes up to {@code limit} ids of that age, and returns their number. Call it inside a transaction. */
    int purge(Duration age, int limit) {
        return run("purge", Query::executeUpdate, age.toMillis(), limit);
    }

    private <T> T run(String name, Function<Query, T> execution, Object... parameters) {
        try {
            Query query = entities.createNamedQuery("WarrenInboxEntry." + name);
            for (int i = 0; i < parameters.length; i++) {
                query.setParameter(i + 1, parameters[i]);
            }
            return execution.apply(query);
        } catch (PersistenceException e) {
            throw new DatabaseException(e);
        }
    }
}
