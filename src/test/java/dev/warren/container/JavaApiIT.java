package dev.warren.container;

import static dev.warren.OutboundMessage.toExchange;
import static dev.warren.OutboundMessage.toQueue;
import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PublishException;
import dev.warren.PublishResult;
import dev.warren.PublishStatus;
import dev.warren.Publisher;
import dev.warren.store.QueueRegistry;
import dev.warren.testing.Script;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import dev.warren.testing.Wars;
import dev.warren.testing.app.Journal;
import dev.warren.testing.app.Scripted;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.io.File;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@link Outbox} and {@link Publisher}, called inside the container as an application calls them. */
@ExtendWith({ServerLayoutExtension.class, ArquillianExtension.class})
public class JavaApiIT {
    @Inject
    Outbox outbox;

    @Inject
    Publisher publisher;

    @Inject
    Journal journal;

    @Inject
    UserTransaction transaction;

    @Inject
    QueueRegistry registry;

    @Deployment
    static WebArchive warren() {
        return Wars.archiveWith(Scripted.class)
                .addClasses(ServerLayoutExtension.class, Script.class, TestDatabase.class, Waiting.class)
                .addAsLibraries(Stream.of(Assertions.class, Awaitility.class, org.hamcrest.Matcher.class)
                        .map(type -> new File(URI.create(type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString())))
                        .toArray(File[]::new));
    }

    @BeforeEach
    void awaitStart() {
        // Nothing is injected outside the container, where JUnit calls this too.
        until(() -> registry == null
                || registry.stored("script-ordered").stream()
                        .flatMap(queue -> queue.reports().stream())
                        .anyMatch(report -> report.consumers() == 3));
    }

    @Test
    void theOutboxSendsOnCommitAndNotOnRollback() throws Exception {
        String kept = id("kept");
        String dropped = id("dropped");
        transaction.begin();
        outbox.send(toQueue("script", "{}").withId(dropped));
        transaction.rollback();
        transaction.begin();
        assertThat(outbox.send(toQueue("script", Map.of("steps", List.of())).withId(kept)))
                .isEqualTo(kept);
        transaction.commit();

        until(() -> effects(kept) == 1);
        assertThat(effects(dropped)).isZero();
        assertThat(journal.run("select count(*) from warren.held where message_id = ?", dropped.getBytes(UTF_8)))
                .isZero();
    }

    @Test
    void aHandlerSendsOnlyFromTheAttemptThatCommits() throws Exception {
        String fails = id("fails");
        String recovers = id("recovers");
        publisher.send(toQueue("script", steps("send+permanent")).withId(fails));
        publisher.send(toQueue("script", steps("send+throw", "send")).withId(recovers));

        until(() -> effects(recovers + "-sent") == 1);
        assertThat(effects(fails + "-sent")).isZero();
    }

    @Test
    void theOutboxIsAnErrorOutsideATransaction() {
        assertThatThrownBy(() -> outbox.send("script", "{}"))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("needs a transaction");
    }

    @Test
    void messagesThatCannotBeRoutedBackOffWithTheirCausesAndBlockNoOther() throws Exception {
        String batch = id("mixed");
        transaction.begin();
        for (int i = 0; i < 100; i++) {
            outbox.send(toQueue("script-group", "{}").withId(batch + i));
            if (i == 30) {
                outbox.send(toExchange("no-such-exchange", "key", "{}"));
            } else if (i == 60) {
                outbox.send(toExchange("amq.direct", "nothing-bound", "{}"));
            }
        }
        transaction.commit();

        until(() -> journal.run("select count(*) from effect where starts_with(id, ?)", batch) == 100);
        for (String cause : List.of("There is no exchange named", "No queue is bound")) {
            until(() -> journal.run(
                            "select count(*) from warren.held where state = 'scheduled' and send_failures > 1 and starts_with(send_error, ?)",
                            cause)
                    == 1);
        }
    }

    @Test
    void oneTransactionsMessagesReachAnOrderedQueueInOrder() throws Exception {
        String run = id("order");
        transaction.begin();
        for (int i = 0; i < 600; i++) {
            outbox.send(toQueue("script-ordered", "{}")
                    .withId(run + "-" + (1000 + i))
                    .withKey(run + i % 5));
        }
        transaction.commit();

        until(() -> journal.run("select count(*) from effect where starts_with(id, ?)", run) == 600);
        assertThat(journal.run("""
                select count(*) from (select id, lag(id) over (partition by key order by seq) as before from effect
                                      where starts_with(id, ?)) as pairs where before > id collate "C"
                """, run)).isZero();
    }

    @Test
    void thePublisherSendsWhateverBecomesOfTheTransaction() throws Exception {
        transaction.begin();
        String id = publisher.send("script", "{}");
        transaction.rollback();

        until(() -> effects(id) == 1);
    }

    @Test
    void thePublisherSaysWhyAMessageIsNotSafe() {
        assertThatThrownBy(() -> publisher.send(toQueue("no-such-queue", "{}").withId("mine")))
                .isInstanceOfSatisfying(PublishException.class, e -> {
                    assertThat(e.status()).isEqualTo(PublishStatus.UNROUTABLE);
                    assertThat(e.id()).isEqualTo("mine");
                });
        assertThatThrownBy(() -> publisher.send(toQueue("script", "{}").withHeader("when", UUID.randomUUID())))
                .isInstanceOfSatisfying(
                        PublishException.class, e -> assertThat(e.status()).isEqualTo(PublishStatus.INVALID));
    }

    @Test
    void thePublisherPacksMessagesAndEachKeepsItsIdAndKey() throws Exception {
        String run = id("packed");
        List<OutboundMessage> messages = IntStream.range(0, 50)
                .mapToObj(i -> toQueue("script-group", "{}").withId(run + i).withKey(run + i))
                .toList();

        assertThat(publisher.sendPacked(messages)).hasSize(50).allMatch(PublishResult::accepted);

        until(() -> journal.run("select count(*) from effect where starts_with(id, ?) and key = id", run) == 50);
    }

    private int effects(String id) throws SQLException {
        return journal.run("select count(*) from effect where id = ?", id);
    }
}
