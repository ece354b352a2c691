package dev.warren.handler.sql;

import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.Handler;
import dev.warren.message.Texts;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Creates the handler for each queue with {@code handler=sql}. */
@ApplicationScoped
class SqlHandlers implements BuiltInHandler {
    @Override
    public String name() {
        return "sql";
    }

    @Override
    public List<String> keys() {
        return List.of("sql", "optional", "time-zone");
    }

    @Override
    @SuppressWarnings("BanJNDI") // The name comes from the settings.
    public Handler create(QueueSettings queue, Settings settings) {
        try {
            return new SqlHandler(queue.keys(), InitialContext.<DataSource>doLookup(settings.dataSource()));
        } catch (NamingException e) {
            throw new SettingException("The server has no data source named " + settings.dataSource()
                    + " (warren.datasource): " + Texts.reason(e));
        }
    }
}
