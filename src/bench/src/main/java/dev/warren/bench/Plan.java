package dev.warren.bench;

import static dev.warren.bench.Trial.compared;
import static dev.warren.bench.Trial.extra;

import java.util.List;

/** Every trial, in the order in which they run. A scenario also selects the trials that its ratios need. */
final class Plan {
    static final String COMPARISON = "comparison";

    /** Backlogs that last several seconds, with many messages to a transaction and with one. */
    static final int MANY = 150_000;

    static final int FEW = 40_000;

    private static final List<List<Trial>> STAGES = List.of(
            List.of(
                    compared(
                            "sql",
                            4,
                            env -> Drains.rate(Figure.SQL, env, env.warren("sql"), MANY),
                            "drain",
                            "bad",
                            "deep",
                            "gzip",
                            "two"),
                    compared(
                            "spring-batch",
                            4,
                            env -> Drains.rate(Figure.SPRING_BATCH, env, env.spring("spring-batch"), MANY),
                            "drain"),
                    compared(
                            "jpa-group",
                            4,
                            env -> Drains.rate(Figure.JPA_GROUP, env, env.warren("jpa-group"), MANY),
                            "drain",
                            "types"),
                    compared("jpa-types", 4, Drains::byType, "types"),
                    compared(
                            "jpa-list",
                            4,
                            env -> Drains.rate(Figure.JPA_LIST, env, env.warren("jpa-list"), MANY),
                            "types"),
                    compared("by-hand", 4, env -> Drains.rate(Figure.BY_HAND, env, env.byHand(), MANY), "drain"),
                    compared("jpa", 4, env -> Drains.rate(Figure.JPA, env, env.warren("jpa"), FEW), "drain"),
                    compared("spring", 4, env -> Drains.rate(Figure.SPRING, env, env.spring("spring"), FEW), "drain"),
                    compared("bad", 2, Drains::withBadMessages),
                    compared("gzip", 2, Drains::compressed),
                    compared("timers", 2, Drains::timers)),
            List.of(
                    compared(
                            "latency-sql",
                            2,
                            env -> Latency.p99(Figure.P99_SQL, env, () -> env.warren("sql")),
                            "latency"),
                    compared(
                            "latency-jpa",
                            2,
                            env -> Latency.p99(Figure.P99_JPA, env, () -> env.warren("jpa")),
                            "latency"),
                    compared(
                            "latency-spring",
                            2,
                            env -> Latency.p99(Figure.P99_SPRING, env, () -> env.spring("spring")),
                            "latency")),
            List.of(
                    compared(
                            "reply-warren",
                            2,
                            env -> RoundTrips.time(Figure.REPLY, Figure.REPLY_P99, env, env.warren("reply")),
                            "reply"),
                    compared(
                            "reply-spring",
                            2,
                            env -> RoundTrips.time(
                                    Figure.REPLY_SPRING, Figure.REPLY_P99_SPRING, env, env.spring("spring-reply")),
                            "reply")),
            List.of(
                    compared(
                            "event-publish",
                            2,
                            env -> Drains.viaSubscriber(Figure.EVENT_PUBLISH, env, "event-publish"),
                            "events"),
                    compared(
                            "event-send",
                            2,
                            env -> Drains.viaSubscriber(Figure.EVENT_SEND, env, "event-send"),
                            "events")),
            List.of(compared("deep", 0, Drains::deep)),
            // After deep, whose memory would otherwise be what the packs have left behind.
            List.of(
                    compared("http-warren", 5, Publishes::toWarren, "http", "packs"),
                    compared("http-spring", 5, Publishes::toSpring, "http"),
                    compared("http-rabbitmq", 1, Publishes::toRabbitMq, "http"),
                    compared("packs", 2, Publishes::inPacks)),
            List.of(compared("idle", 0, Footprint::idle)),
            List.of(compared("two", 4, Drains::onTwoInstances)),
            List.of(extra("mail", Mails::atRate)),
            List.of(extra("million", Drains::million, "heap")),
            List.of(extra("large", Drains::large, "heap")),
            List.of(extra("replay", DeadLetters::replay)),
            List.of(extra("dead-letters", DeadLetters::browse)),
            List.of(compared("ready", 0, Footprint::ready)));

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
}
