package dev.warren.bench;

import org.jspecify.annotations.Nullable;

/**
 * The orders of a run, which are numbered from 1.
 *
 * @param keys how many keys they share, or 0 if they have none
 * @param inOrder whether each key's orders must be stored in their order
 * @param badEvery the table refuses each order whose number is a multiple of this
 */
record Backlog(
        int size,
        int keys,
        boolean inOrder,
        int badEvery,
        @Nullable String type,
        boolean gzip) {
    static Backlog of(int size) {
        return new Backlog(size, 0, false, Integer.MAX_VALUE, null, false);
    }

    Backlog scaled(Options options) {
        return new Backlog(options.scaled(size), keys, inOrder, badEvery, type, gzip);
    }

    Backlog withKeys(int count) {
        return new Backlog(size, count, inOrder, badEvery, type, gzip);
    }

    Backlog ordered() {
        return new Backlog(size, keys, true, badEvery, type, gzip);
    }

    Backlog withBadOrders() {
        return new Backlog(size, keys, inOrder, 100, type, gzip);
    }

    Backlog withType(String name) {
        return new Backlog(size, keys, inOrder, badEvery, name, gzip);
    }

    Backlog compressed() {
        return new Backlog(size, keys, inOrder, badEvery, type, true);
    }

    int badOrders() {
        return size / badEvery;
    }

    /** Scattered, so that two orders with one key are sometimes neighbours. */
    long key(long number) {
        return number * number * number % 1_000_003 % keys;
    }

    /** {@link #key} in SQL. */
    String keyExpression() {
        return "order_id * order_id * order_id % 1000003 % " + keys;
    }
}
