package dev.warren.bench;

/** What is measured, in the order of the table. */
enum Figure {
    SQL("Warren, sql handler", "messages/s"),
    JPA_GROUP("Warren, JPA with group commit", "messages/s"),
    JPA_TYPES("Warren, JPA with group commit, dispatched by type", "messages/s"),
    JPA_LIST("Warren, JPA with a list handler", "messages/s"),
    EVENT_PUBLISH("Warren, an event published by type to a second handler", "messages/s"),
    EVENT_SEND("Warren, that event sent to the second handler's queue", "messages/s"),
    JPA("Warren, JPA, a transaction a message", "messages/s"),
    SPRING("Spring AMQP + JPA, a transaction a message", "messages/s"),
    SPRING_BATCH("Spring AMQP + JPA, hand-written batches", "messages/s"),
    BY_HAND("amqp-client + JDBC by hand", "messages/s"),
    SQL_BAD("Warren, sql with 1% bad messages", "messages/s"),
    SQL_DEEP("Warren, sql with ten times the backlog and a full inbox", "messages/s"),
    SQL_TWO("Warren, sql on two instances", "messages/s"),
    SQL_GZIP("Warren, sql with gzip bodies", "messages/s"),
    TIMERS_SET("Warren, JPA with group commit, scheduling a timer each", "messages/s"),
    TIMERS_CANCELLED("Warren, JPA with group commit, cancelling a timer each", "messages/s"),
    HTTP("Warren, HTTP publishes", "messages/s"),
    HTTP_SPRING("Spring MVC + RabbitTemplate, HTTP publishes", "messages/s"),
    HTTP_RABBITMQ("RabbitMQ's management API, HTTP publishes", "messages/s"),
    PACKS("Warren, HTTP publishes in packs", "messages/s"),
    PACKS_DRAINED("Warren, sql on those packs", "messages/s"),
    PACKS_MEMORY("Peak resident memory after publishing those packs", "MB"),
    P99_SQL("Warren, sql, p99 from publish to commit", "ms"),
    P99_JPA("Warren, JPA, p99 from publish to commit", "ms"),
    P99_SPRING("Spring AMQP + JPA, p99 from publish to commit", "ms"),
    REPLY("Warren, JPA, median from request to reply", "ms"),
    REPLY_SPRING("Spring AMQP + JPA, median from request to reply", "ms"),
    REPLY_P99("Warren, JPA, p99 from request to reply", "ms"),
    REPLY_P99_SPRING("Spring AMQP + JPA, p99 from request to reply", "ms"),
    MEMORY("Peak resident memory over the deep backlog", "MB"),
    MEMORY_GROWTH("Growth of resident memory over its last two thirds", "MB"),
    IDLE("Idle CPU", "% of a core"),
    READY("Time to ready", "s"),
    MAIL("Mails at rate=50/s on two instances", "mails/s"),
    MILLION("A backlog of a million orders", "messages/s"),
    MILLION_MEMORY("Peak resident memory over the million", "MB"),
    LARGE("A backlog of 15 MiB messages", "MiB/s"),
    LARGE_MEMORY("Peak resident memory over the large messages", "MB"),
    DYING("Refused orders stored as dead letters", "messages/s"),
    REPLAY("Their replay, with a kill -9 and a restart", "s"),
    OVERVIEW("A million dead letters: overview", "ms"),
    LIST("A million dead letters: list", "ms"),
    GROUPS("A million dead letters: groups", "ms"),
    SEARCH("A million dead letters: text search", "ms");

    final String label;
    final String unit;

    Figure(String label, String unit) {
        this.label = label;
        this.unit = unit;
    }
}
