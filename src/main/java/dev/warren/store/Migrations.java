package dev.warren.store;

import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings schema {@code warren} up to date. It has its own folder and history, apart from an application's. */
@Singleton
class Migrations {
    /** Without a scope of its own, Liberty would keep Flyway's connections for this thread until the thread ends. */
    @Transactional(Transactional.TxType.NOT_SUPPORTED)
    public Optional<RuntimeException> apply(DataSource source) {
        // Flyway treats IBM's class loaders specially, and then fails on any path with a space or an accent.
        ClassLoader plain = new ClassLoader(Migrations.class.getClassLoader()) {};
        try {
            Flyway.configure(plain)
                    .dataSource(source)
                    .locations("classpath:db/warren")
                    .skipDefaultCallbacks(true)
                    .failOnMissingLocations(true)
                    .schemas("warren")
                    .table("migration")
                    .load()
                    .migrate();
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(e);
        }
    }
}
