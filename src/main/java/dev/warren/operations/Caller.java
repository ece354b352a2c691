package dev.warren.operations;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.Destinations;
import dev.warren.config.Grant;
import dev.warren.message.Texts;
import dev.warren.store.DeadLetterFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who asks for an operation, and what they may do where. A check of a name looks at the grants alone, so its refusal
 * does not tell whether the name exists.
 */
public record Caller(String user, List<Grant> grants) {
    /** For Warren's own use, such as gauges. */
    public static final Caller INTERNAL =
            new Caller("warren", List.of(new Grant(Grant.ADMIN, Grant.ADMIN, Grant.ADMIN, Destinations.ALL, null)));

    /** On any destination. An admin has every role. */
    public boolean hasRole(String role) {
        for (Grant grant : grants) {
            if (allows(grant, role)) {
                return true;
            }
        }
        return false;
    }

    public boolean hasRole(String role, String queue) {
        for (Grant grant : grants) {
            if (allows(grant, role) && grant.destinations().hasQueue(queue)) {
                return true;
            }
        }
        return false;
    }

    /** With its admin grants alone, so that it sees only what it may change. */
    public Caller asAdmin() {
        return new Caller(user, grantsOf(Grant.ADMIN));
    }

    public void checkChange(String queue) {
        check(Grant.ADMIN, queue);
    }

    public void checkPublish(String queue) {
        check(Grant.PUBLISHER, queue);
    }

    /** The default exchange and the one in front of a queue's shards lead straight into a queue. */
    public void checkPublish(String exchange, String routingKey) {
        if (exchange.isEmpty() || exchange.equals("amq.default")) {
            checkPublish(routingKey);
            return;
        }
        for (Grant grant : grants) {
            if (allows(grant, Grant.PUBLISHER) && grant.destinations().hasExchange(exchange)) {
                BrokerLayout.queueOfShardExchange(exchange).ifPresent(this::checkPublish);
                return;
            }
        }
        throw forbidden("exchange", exchange);
    }

    /** Null, as from a filter that names no queue, passes. */
    void checkRead(@Nullable String queue) {
        if (queue != null) {
            check(Grant.VIEWER, queue);
        }
    }

    boolean mayRead(String queue) {
        return hasRole(Grant.VIEWER, queue);
    }

    public Destinations readable() {
        List<Destinations> each =
                grantsOf(Grant.VIEWER).stream().map(Grant::destinations).toList();
        return new Destinations(
                each.stream().flatMap(one -> one.queues().stream()).toList(),
                each.stream().flatMap(one -> one.exchanges().stream()).toList());
    }

    /** The filter on the queues that the caller may read. Refuses one that names another. */
    DeadLetterFilter limit(DeadLetterFilter filter) {
        checkRead(filter.queue());
        return filter.limitedTo(readable());
    }

    static Problem forbidden(String what, String name) {
        return new Problem(
                403,
                "forbidden",
                "This login has no role that allows that on the " + what + " \"" + Texts.clip(name, 300) + "\".");
    }

    private void check(String role, String queue) {
        if (!hasRole(role, queue)) {
            throw forbidden("queue", queue);
        }
    }

    private List<Grant> grantsOf(String role) {
        return grants.stream().filter(grant -> allows(grant, role)).toList();
    }

    private static boolean allows(Grant grant, String role) {
        return grant.role().equals(role) || grant.role().equals(Grant.ADMIN);
    }
}
