package dev.warren.runtime;

import dev.warren.config.SettingException;
import dev.warren.config.SettingsSection;
import dev.warren.handler.QueueAssignment;
import java.util.List;

/** Checks that the server has a thread and a database connection for every worker, and some left for everyone else. */
final class Capacity {
    /** For HTTP requests. Workers never give their threads back, and Liberty adds others only slowly. */
    private static final int SPARE_THREADS = 32;

    /** For the relay, the probe, the drain and the console. */
    private static final int SPARE_CONNECTIONS = 10;

    private Capacity() {}

    /** The sizes are variables in server.xml. A server that does not define them cannot be checked. */
    static void check(SettingsSection keys, List<QueueAssignment> assignments) {
        int workers = assignments.stream().mapToInt(QueueAssignment::workers).sum();
        check(keys, "threads", "WARREN_THREADS", workers, SPARE_THREADS);
        check(keys, "db.pool.size", "WARREN_DB_POOL_SIZE", workers, SPARE_CONNECTIONS);
    }

    private static void check(SettingsSection keys, String key, String variable, int workers, int spare) {
        keys.integer(key, 1, Integer.MAX_VALUE)
                .filter(size -> size < workers + spare)
                .ifPresent(size -> {
                    throw new SettingException(variable + " is " + size + ". It must be at least " + (workers + spare)
                            + ": the queues have " + workers + " workers between them, and the rest of Warren needs "
                            + spare + ".");
                });
    }
}
