package dev.warren.config;

/**
 * How the server's threads and database connections are shared out. Their numbers are variables in server.xml.
 *
 * @param transactionalWorkers how many workers may hold a connection at once, over all queues
 * @param remoteWorkers how many may wait for a mail server, a webhook or the broker
 * @param leaseConnections the connections for those workers' short transactions
 */
public record Capacity(int transactionalWorkers, int remoteWorkers, int leaseConnections) {
    public static final int SUBSCRIBING_THREADS = 8;

    /** For HTTP requests, since Liberty adds threads only slowly. */
    private static final int SPARE_THREADS = 32;

    /** A fifth of the connections is left for the relay, the health check, the console and the application. */
    public static Capacity of(SettingsSection keys) {
        int connections = size(keys, "db.pool.size", "WARREN_DB_POOL_SIZE", 50, 10);
        int threads = Math.max(2, size(keys, "threads", "WARREN_THREADS", 192, SPARE_THREADS + 1) - SPARE_THREADS);
        int transactional = Math.min(connections * 7 / 10, threads * 3 / 4);
        return new Capacity(transactional, threads - transactional, connections / 10);
    }

    private static int size(SettingsSection keys, String key, String variable, int usual, int least) {
        int size = keys.integer(key, 1, 100_000).orElse(usual);
        if (size < least) {
            throw new SettingException(variable + " is " + size + ". It must be at least " + least + ".");
        }
        return size;
    }
}
