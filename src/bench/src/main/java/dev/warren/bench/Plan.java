package dev.warren.bench;

import static dev.warren.bench.Product.PLAIN_CLIENT;
import static dev.warren.bench.Product.QUARKUS;
import static dev.warren.bench.Product.SPRING;
import static dev.warren.bench.Product.WARREN;
import static dev.warren.bench.Trial.extra;

import java.util.List;

/** Every trial, in the order in which they run. A scenario also selects the trials that its ratios need. */
final class Plan {
    static final String COMPARISON = "comparison";
    static final String EXTRAS = "extras";
    static final String OUTBOX = "outbox-warren";

    /** Backlogs that last a few seconds, with many messages to a transaction and with one. */
    private static final Backlog MANY = Backlog.of(100_000);

    private static final Backlog FEW = Backlog.of(20_000);
    private static final Backlog FORWARDED = Backlog.of(30_000);
    private static final Backlog SLOW = Backlog.of(800).withKeys(200);

    private static final List<List<Trial>> STAGES = List.of(
            List.of(
                    Trial.of("sql", WARREN, 4, Drains.rateAndMemory(Figure.SQL, Figure.MEMORY, MANY))
                            .in("drain", "bad", "gzip", "ordered", "memory", "deep", "two", EXTRAS),
                    drain("spring-batch", SPRING, Figure.SPRING_BATCH, MANY).in("drain", "batches"),
                    drain("jpa-group", WARREN, Figure.JPA_GROUP, MANY).in("drain", "batches", "types", "events"),
                    drain("jpa-list", WARREN, Figure.JPA_LIST, MANY).in("batches", "types"),
                    Trial.of("no-op", PLAIN_CLIENT, 2, Drains.withoutWork(MANY)).in("drain", "batches"),
                    drain("by-hand", PLAIN_CLIENT, Figure.BY_HAND, MANY).in("drain"),
                    drain("jpa-types", WARREN, Figure.JPA_TYPES, MANY.withType("Order"))
                            .in("types"),
                    drain("jpa", WARREN, Figure.JPA, FEW).in("drain"),
                    drain("spring", SPRING, Figure.SPRING, FEW).in("drain", "channels"),
                    drain("spring-tuned", SPRING, Figure.SPRING_TUNED, FEW).in("drain"),
                    drain("channel", WARREN, Figure.CHANNEL, FEW).in("channels"),
                    drain("quarkus", QUARKUS, Figure.QUARKUS, FEW).in("channels"),
                    drain("channel-group", WARREN, Figure.CHANNEL_GROUP, MANY).in("channels"),
                    drain("bad", WARREN, Figure.SQL_BAD, MANY.withBadOrders()).on("sql"),
                    drain("gzip", WARREN, Figure.SQL_GZIP, MANY.compressed()).on("sql"),
                    drain(
                                    "ordered-sql",
                                    WARREN,
                                    Figure.SQL_ORDERED,
                                    MANY.withKeys(1_000).ordered())
                            .in("ordered"),
                    Trial.of("event-publish", WARREN, 2, Drains.viaSubscriber(Figure.EVENT_PUBLISH, FORWARDED))
                            .in("events"),
                    Trial.of("event-send", WARREN, 2, Drains.viaSubscriber(Figure.EVENT_SEND, FORWARDED))
                            .in("events"),
                    Trial.of("timers", WARREN, 2, Drains.timers(FEW)).on("timers-set")),
            List.of(
                    Trial.of("latency-sql", WARREN, 2, Latency.p99(Figure.P99_SQL))
                            .on("sql")
                            .in("latency"),
                    Trial.of("latency-jpa", WARREN, 2, Latency.p99(Figure.P99_JPA))
                            .on("jpa")
                            .in("latency"),
                    Trial.of("latency-spring", SPRING, 2, Latency.p99(Figure.P99_SPRING))
                            .on("spring")
                            .in("latency")),
            List.of(
                    Trial.of("reply-warren", WARREN, 2, Replies.time(Figure.REPLY, Figure.REPLY_P99))
                            .on("reply")
                            .in("reply"),
                    Trial.of("reply-spring", SPRING, 2, Replies.time(Figure.REPLY_SPRING, Figure.REPLY_P99_SPRING))
                            .in("reply")),
            List.of(
                    Trial.of(OUTBOX, WARREN, 4, Purchases.rate(Figure.OUTBOX))
                            .on("jpa")
                            .in("outbox"),
                    Trial.of("outbox-spring", SPRING, 4, Purchases.rate(Figure.OUTBOX_SPRING))
                            .on("spring")
                            .in("outbox")),
            List.of(
                    Trial.of("slow-ordered", WARREN, 0, Drains.rate(Figure.SLOW_ORDERED, SLOW.ordered()))
                            .in("ordered"),
                    Trial.of("slow-unordered", WARREN, 0, Drains.rate(Figure.SLOW_UNORDERED, SLOW))
                            .in("ordered"),
                    Trial.of("one-key", WARREN, 1, Publishes::inBatchesWithOneKey)
                            .on("ordered-sql")
                            .in("ordered"),
                    Trial.of("slow-webhooks", WARREN, 1, RemoteCalls::slowWebhooks)
                            .in("calls"),
                    Trial.of("slow-mails", WARREN, 1, RemoteCalls::slowMails).in("calls")),
            List.of(Trial.of("idle", WARREN, 0, Idle::cpu).on("sql")),
            // From here on, Warren has none of what the channels and the outbox trial add to the stock server.
            List.of(
                    Trial.of("start-warren", WARREN, 0, Publishes.afterStart(Figure.HTTP_FIRST_SECONDS, 10))
                            .on("sql")
                            .in("start", "ready"),
                    Trial.of("start-spring", SPRING, 0, Publishes.afterStart(Figure.HTTP_FIRST_SECONDS_SPRING, 10))
                            .on("spring-batch")
                            .in("start")),
            List.of(
                    Trial.of("minute-warren", WARREN, 0, Publishes.afterStart(Figure.HTTP_FIRST_MINUTE, 60))
                            .on("sql")
                            .in("minute")
                            .asLong(),
                    Trial.of("minute-spring", SPRING, 0, Publishes.afterStart(Figure.HTTP_FIRST_MINUTE_SPRING, 60))
                            .on("spring-batch")
                            .in("minute")
                            .asLong()),
            List.of(
                    Trial.of("http-warren", WARREN, 5, Publishes.singly(Figure.HTTP))
                            .on("sql")
                            .in("http", "packs"),
                    Trial.of("http-spring", SPRING, 5, Publishes.singly(Figure.HTTP_SPRING))
                            .on("spring-batch")
                            .in("http"),
                    Trial.of("http-rabbitmq", WARREN, 1, Publishes::toManagementApi)
                            .on("sql")
                            .in("http")),
            // Before the packs, whose garbage would otherwise count as its memory.
            List.of(extra("deep", "sql", LargeBacklogs::deep)),
            List.of(Trial.of("packs", WARREN, 2, Publishes::inPacks).on("sql").in("memory")),
            List.of(extra("two", "sql", Drains.onTwoInstances(MANY))),
            List.of(extra("mail", "email", RemoteCalls::mailsAtRate)),
            List.of(extra("million", "sql", LargeBacklogs::million).in("heap")),
            List.of(extra("large", "large", LargeBacklogs::largeBodies).in("heap")),
            List.of(extra("replay", "sql", DeadLetters::replay)),
            List.of(extra("dead-letters", "sql", DeadLetters::browse)));

    private Plan() {}

    static List<List<Trial>> stages(List<String> scenarios) {
        return STAGES.stream()
                .map(stage -> stage.stream()
                        .filter(trial -> trial.names().anyMatch(scenarios::contains))
                        .toList())
                .toList();
    }

    static List<String> names() {
        return STAGES.stream()
                .flatMap(List::stream)
                .flatMap(Trial::names)
                .distinct()
                .sorted()
                .toList();
    }

    private static Trial drain(String name, Product product, Figure figure, Backlog backlog) {
        return Trial.of(name, product, 4, Drains.rate(figure, backlog));
    }
}
