package dev.warren.testing.app;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.MessageType;
import dev.warren.Outage;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.RetryLater;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.time.Duration;

/** The application that the test kit's own tests run against. */
@ApplicationScoped
public class Reminders {
    @MessageType("kit.task")
    public record Task(String action) {}

    @Inject
    Journal journal;

    @Inject
    Outbox outbox;

    @Handles("kit-tasks")
    public void on(Delivery<Task> task) throws SQLException {
        journal.run("insert into effect (queue, id) values (?, ?)", task.queue(), task.id());
        OutboundMessage reminder =
                OutboundMessage.toQueue("kit-reminders", "remember").withId(task.id() + "-reminder");
        switch (task.body().action()) {
            case "remind-now" -> outbox.send(reminder);
            case "remind-later" ->
                outbox.send(OutboundMessage.toQueue("kit-reminders", "later")
                        .withId(reminder.id())
                        .withDelay(Duration.ofHours(1)));
            case "fail-once" -> {
                if (task.attempt() == 1) {
                    throw new RetryLater(Duration.ofHours(1), "the bank is busy");
                }
            }
            case "outage" -> {
                if (!journal.gateIsOpen(task.id())) {
                    throw new Outage("the bank is down");
                }
            }
            default -> {}
        }
    }

    /** Slower than the time between two reports, so that only the count of unacked messages shows it. */
    @Handles("kit-reminders")
    public void remind(Delivery<String> reminder) throws SQLException {
        journal.run("select pg_sleep(?)", reminder.body().equals("remember") ? 2.5 : 0);
        journal.run("insert into effect (queue, id) values (?, ?)", reminder.queue(), reminder.id());
    }
}
