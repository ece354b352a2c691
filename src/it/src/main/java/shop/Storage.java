package shop;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Produces;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** The shop's own data source and migrations. */
@ApplicationScoped
public class Storage {
    @Produces
    @Resource(lookup = "jdbc/shop")
    DataSource dataSource;

    @Produces
    Flyway flyway(DataSource source) {
        // Flyway treats Liberty's class loader specially, and then fails in a folder with a space in its name.
        ClassLoader plain = new ClassLoader(Storage.class.getClassLoader()) {};
        return Flyway.configure(plain).dataSource(source).load();
    }

    /** Warren starts after this, so no handler finds a table missing. */
    void migrate(@Observes Startup event, Flyway flyway) {
        flyway.migrate();
    }
}
