package example.variants;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Sets up a table with the name of one of Warren's, at the moment when an application runs its migrations. */
@ApplicationScoped
public class OwnAudit {
    @Resource(lookup = "jdbc/upgraded")
    DataSource dataSource;

    void migrate(@Observes Startup event) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("create table if not exists audit (actor text, action text, detail text)");
            statement.execute("insert into audit (actor, action, detail) values ('shop', 'start', '')");
        }
    }
}
