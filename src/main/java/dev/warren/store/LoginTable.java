package dev.warren.store;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What all instances must agree on about console logins: the key that signs them, and which were ended early. */
@Singleton
public class LoginTable {
    private static final Duration LIMIT = Duration.ofSeconds(2);

    /** The key, and each login that was ended with the time at which it would have expired. */
    public record Entries(byte[] key, Map<UUID, Instant> ended) {}

    private final Database database;

    @Inject
    LoginTable(Database database) {
        this.database = database;
    }

    /** Adds the logins that have ended, and reads them all. The first caller supplies the key. */
    public Entries exchange(Map<UUID, Instant> ended, Supplier<byte[]> newKey) {
        return database.transaction(LIMIT, sql -> {
            if (!ended.isEmpty()) {
                sql.execute("delete from warren.ended_login where expires_at < now() - interval '1 hour'");
                sql.batch(
                        "insert into warren.ended_login values (?, ?) on conflict do nothing",
                        ended.entrySet(),
                        login -> Sql.values(login.getKey(), login.getValue()));
            }
            if (key(sql).isEmpty()) {
                sql.execute("insert into warren.login_key (key) values (?) on conflict do nothing", newKey.get());
            }
            List<Map.Entry<UUID, Instant>> all = sql.query(
                    "select id, expires_at from warren.ended_login",
                    row -> Map.entry(row.getObject("id", UUID.class), Sql.instant(row, "expires_at")));
            return new Entries(
                    key(sql).orElseThrow(),
                    all.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        });
    }

    private static Optional<byte[]> key(Sql sql) {
        return sql.first("select key from warren.login_key", row -> row.getBytes("key"));
    }
}
