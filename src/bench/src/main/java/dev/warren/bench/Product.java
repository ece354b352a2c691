package dev.warren.bench;

/** What a trial measures. Each has a JVM of its own. */
enum Product {
    WARREN,
    SPRING,
    QUARKUS,
    PLAIN_CLIENT
}
