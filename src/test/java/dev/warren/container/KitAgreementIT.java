package dev.warren.container;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.warren.test.WarrenExtension;
import dev.warren.testing.LocalRepository;
import dev.warren.testing.Wars;
import dev.warren.testing.app.Journal;
import dev.warren.testing.app.Reminders.Task;
import jakarta.inject.Inject;
import java.sql.SQLException;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The extension inside the server, where it has the server's own settings. */
@ExtendWith({ServerLayoutExtension.class, ArquillianExtension.class})
public class KitAgreementIT {
    @RegisterExtension
    static final WarrenExtension warren = new WarrenExtension();

    @Inject
    Journal journal;

    @Deployment
    static WebArchive deployment() {
        return Wars.archiveWith(Journal.class)
                .addClass(ServerLayoutExtension.class)
                .addAsLibrary(LocalRepository.TEST_KIT.toFile());
    }

    @Test
    void aTimerIsSetOnceAndMadeDue() throws SQLException {
        assertNotNull(System.getProperty("wlp.install.dir"));

        String id = warren.deliverTwice("kit-tasks", new Task("remind-later"));
        assertEquals(1, warren.makeDue("kit-reminders"));
        warren.awaitIdle();

        assertEquals(2, journal.run("select count(*) from effect where id in (?, ?)", id, id + "-reminder"));
    }

    @Test
    void aBadBodyIsADeadLetter() {
        String id = warren.send("kit-tasks", "not JSON");

        assertEquals("not JSON", warren.awaitDeadLetter("kit-tasks", id).text());
    }
}
