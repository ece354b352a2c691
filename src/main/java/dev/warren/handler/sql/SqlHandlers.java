package dev.warren.handler.sql;

import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.Handler;
import dev.warren.store.Database;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;

/** Creates the handler for each queue with {@code handler=sql}. */
@Singleton
class SqlHandlers implements BuiltInHandler {
    private final Database database;

    @Inject
    SqlHandlers(Database database) {
        this.database = database;
    }

    @Override
    public String name() {
        return "sql";
    }

    @Override
    public List<String> keys() {
        return List.of("sql", "optional", "time-zone");
    }

    @Override
    public Handler create(QueueSettings queue, Settings settings) {
        return SqlHandler.of(queue.keys(), database.source());
    }
}
