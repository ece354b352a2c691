package dev.warren.chaos;

import dev.warren.testing.PrivateService;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The run's own PostgreSQL and, if it is to fail over, a synchronous replica. */
final class DatabaseServers implements AutoCloseable {
    private final List<PrivateService> servers;
    private final List<SmallDisk> disks = new ArrayList<>();
    private volatile int primary;
    private volatile TestDatabase database;
    private boolean replicating;

    DatabaseServers(Path directory, boolean withReplica) {
        servers = IntStream.rangeClosed(1, withReplica ? 2 : 1)
                .mapToObj(i -> new PrivateService(
                        "postgres",
                        directory.resolve("postgres-" + i),
                        // The default would leave files in /dev/shm when a killed primary is replaced.
                        "dynamic_shared_memory_type = mmap",
                        "max_wal_size = 192MB",
                        "wal_keep_size = 64MB",
                        "wal_retrieve_retry_interval = 200ms",
                        // As much shorter than the default as a soak's retentions need.
                        "autovacuum_naptime = 10s"))
                .toList();
    }

    /** Before the start. */
    void useSmallDisks(long bytes) throws IOException {
        for (PrivateService server : servers) {
            SmallDisk disk = new SmallDisk(server.directory().resolve("disk"), bytes);
            disks.add(disk);
            Files.createSymbolicLink(server.directory().resolve("data"), disk.root());
        }
    }

    void start(String schema) throws IOException {
        primary().start();
        database = TestDatabase.create(
                primary().setting("WARREN_DB_URL"),
                primary().setting("WARREN_DB_USER"),
                primary().setting("WARREN_DB_PASSWORD"));
        database.execute(schema);
        ensureReplica();
    }

    /** On the primary, past the proxies. */
    TestDatabase database() {
        return database;
    }

    PrivateService primary() {
        return servers.get(primary);
    }

    private PrivateService replica() {
        return servers.get(1 - primary);
    }

    SmallDisk primaryDisk() {
        return disks.get(primary);
    }

    List<Integer> ports() {
        return servers.stream()
                .map(server -> Integer.parseInt(server.read("port")))
                .toList();
    }

    /** Until the primary answers. One that is recovering from a full disk may still end, and is then started again. */
    void restart() {
        Waiting.patiently().ignoreExceptions().until(() -> {
            primary().start();
            return database.number("select 1") == 1;
        });
    }

    /** The replica takes the place of a primary that is dead. It has no replica of its own until {@link #ensureReplica}. */
    void promoteReplica() {
        primary = servers.indexOf(replica());
        replicating = false;
        database = database.via(ports().get(primary));
        if (database.number("select pg_promote()::int") != 1) {
            throw new IllegalStateException("The replica was not promoted.");
        }
    }

    /** Makes the other server a new copy of the primary, and returns when no commit can be missing from it. */
    void ensureReplica() throws IOException {
        if (servers.size() == 1 || replicating) {
            return;
        }
        PrivateService replica = replica();
        Files.deleteIfExists(replica.directory().resolve("created"));
        replica.start("--join", primary().directory().toString());
        set("synchronous_standby_names", "*");
        String synchronous = "select count(*) from pg_stat_replication where sync_state = 'sync'";
        Waiting.until(() -> database.number(synchronous) == 1);
        Object written = database.column("select pg_current_wal_lsn()::text").get(0);
        Waiting.until(() -> database.number(synchronous + " and flush_lsn >= ?::pg_lsn", written) == 1);
        replicating = true;
    }

    void set(String setting, String value) {
        database.execute("alter system set " + setting + " = '" + value + "'");
        database.execute("select pg_reload_conf()");
    }

    @Override
    public void close() {
        servers.parallelStream().forEach(PrivateService::stop);
        disks.forEach(SmallDisk::close);
    }
}
