package dev.warren.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a figure's median should reach: as a ratio to another's, or by itself. An infinite bound is none. */
record Target(Figure figure, @Nullable Figure against, double least, double most) {
    private static final double NONE = Double.POSITIVE_INFINITY;

    static final List<Target> ALL = List.of(
            atLeast(Figure.SQL, 8, Figure.SPRING),
            atLeast(Figure.JPA_GROUP, 8, Figure.SPRING),
            atLeast(Figure.SQL, 1.3, Figure.SPRING_BATCH),
            atLeast(Figure.JPA_GROUP, 1.2, Figure.SPRING_BATCH),
            atLeast(Figure.JPA_GROUP, 0.95, Figure.NO_OP),
            atLeast(Figure.JPA_LIST, 1.2, Figure.SPRING_BATCH),
            atLeast(Figure.JPA_LIST, 0.95, Figure.NO_OP),
            atLeast(Figure.SQL, 0.75, Figure.BY_HAND),
            atLeast(Figure.JPA_GROUP, 0.75, Figure.BY_HAND),
            atLeast(Figure.JPA_TYPES, 0.95, Figure.JPA_GROUP),
            atLeast(Figure.JPA, 1.3, Figure.SPRING),
            atLeast(Figure.JPA, 1, Figure.SPRING_TUNED),
            atLeast(Figure.CHANNEL, 1, Figure.SPRING),
            atLeast(Figure.CHANNEL_GROUP, 8, Figure.SPRING),
            atLeast(Figure.CHANNEL, 1, Figure.QUARKUS),
            atLeast(Figure.CHANNEL_GROUP, 2, Figure.QUARKUS),
            atLeast(Figure.EVENT_PUBLISH, 0.4, Figure.JPA_GROUP),
            atLeast(Figure.EVENT_SEND, 0.4, Figure.JPA_GROUP),
            atLeast(Figure.OUTBOX, 2, Figure.OUTBOX_SPRING),
            atLeast(Figure.HTTP, 1.5, Figure.HTTP_SPRING),
            atLeast(Figure.HTTP_FIRST_MINUTE, 1.2, Figure.HTTP_FIRST_MINUTE_SPRING),
            atLeast(Figure.HTTP_FIRST_SECONDS, 1, Figure.HTTP_FIRST_SECONDS_SPRING),
            atLeast(Figure.HTTP, -NONE, Figure.HTTP_RABBITMQ),
            atLeast(Figure.PACKS, 10, Figure.HTTP),
            atLeast(Figure.ONE_KEY, 1_620, null),
            atLeast(Figure.WEBHOOKS, 90, null),
            atMost(Figure.WEBHOOK_CONNECTIONS, 30),
            atLeast(Figure.MAILS, 90, null),
            atMost(Figure.MAIL_CONNECTIONS, 30),
            atLeast(Figure.SLOW_ORDERED, 0.9, Figure.SLOW_UNORDERED),
            atLeast(Figure.SQL_ORDERED, 0.6, Figure.SQL),
            new Target(Figure.P99_SQL, Figure.P99_SPRING, -NONE, 1),
            new Target(Figure.P99_JPA, Figure.P99_SPRING, -NONE, 1),
            new Target(Figure.REPLY, Figure.REPLY_SPRING, -NONE, 1),
            atLeast(Figure.SQL_BAD, 0.8, Figure.SQL),
            atLeast(Figure.SQL_DEEP, 0.8, Figure.SQL),
            atLeast(Figure.SQL_GZIP, -NONE, Figure.SQL),
            atLeast(Figure.SQL_TWO, -NONE, Figure.SQL),
            atMost(Figure.READY, 7),
            atMost(Figure.MEMORY, 600),
            atMost(Figure.PACKS_MEMORY, 600),
            atMost(Figure.DEEP_MEMORY, 600),
            new Target(Figure.MAIL_RATE, null, 45, 55),
            atMost(Figure.OVERVIEW, 300),
            atMost(Figure.LIST, 300),
            atMost(Figure.GROUPS, 300),
            atMost(Figure.SEARCH, 2000));

    private static Target atLeast(Figure figure, double least, @Nullable Figure against) {
        return new Target(figure, against, least, NONE);
    }

    private static Target atMost(Figure figure, double most) {
        return new Target(figure, null, -NONE, most);
    }

    /** The table's row, once its figures have been measured. */
    Optional<String> row(Results results) {
        if (!results.has(figure) || (against != null && !results.has(against))) {
            return Optional.empty();
        }
        double value = results.median(figure) / (against == null ? 1 : results.median(against));
        String unit = against == null ? " " + figure.unit : "×";
        List<String> bounds = new ArrayList<>();
        if (Double.isFinite(least)) {
            bounds.add("at least " + Results.number(least) + unit);
        }
        if (Double.isFinite(most)) {
            bounds.add("at most " + Results.number(most) + unit);
        }
        return Optional.of(Results.row(
                figure.label,
                against == null ? "" : against.label,
                Results.number(value) + unit,
                String.join(", ", bounds),
                bounds.isEmpty() ? "" : least <= value && value <= most ? "yes" : "**no**"));
    }
}
