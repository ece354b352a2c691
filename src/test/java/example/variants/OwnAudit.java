package example.variants;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;

/** Runs the application's own Flyway, for a table with the name of one of Warren's. */
@ApplicationScoped
public class OwnAudit {
    @Resource(lookup = "jdbc/upgraded")
    DataSource dataSource;

    /** Flyway takes the version from the class's name. */
    static class V1__Audit extends BaseJavaMigration {
        @Override
        public void migrate(Context context) throws SQLException {
            try (Statement statement = context.getConnection().createStatement()) {
                statement.execute("create table audit (actor text, action text, detail text)");
            }
        }
    }

    void migrate(@Observes Startup event) throws SQLException {
        Flyway.configure()
                .dataSource(dataSource)
                .javaMigrations(new V1__Audit())
                .load()
                .migrate();
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("insert into audit (actor, action, detail) values ('shop', 'start', '')");
        }
    }
}
