package dev.warren.testing.timers;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import dev.warren.testing.app.Journal;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.time.Duration;
import java.util.StringJoiner;

/** Takes a timer's id and then steps, separated by spaces. Its effect has the results of the cancellations as its key. */
@ApplicationScoped
public class TimerCommands {
    @Inject
    Outbox outbox;

    @Inject
    Journal journal;

    @Handles(value = "timer-commands", groupCommit = true)
    public void run(Delivery<String> command) throws SQLException {
        String[] words = command.body().split(" ", -1);
        OutboundMessage timer = OutboundMessage.toQueue("timers", "due").withId(words[0]);
        StringJoiner results = new StringJoiner(" ");
        for (int i = 1; i < words.length; i++) {
            switch (words[i]) {
                case "cancel" -> results.add(Boolean.toString(outbox.cancel("timers", words[0])));
                case "cancel-elsewhere" -> results.add(Boolean.toString(outbox.cancel("refunds", words[0])));
                case "send" -> outbox.send(timer);
                case "fill-buffer" -> outbox.send("timers", "x".repeat(1 << 20));
                case "wait" -> journal.run("select pg_advisory_xact_lock(hashtext(?))", words[0]);
                case "fail" -> throw new PermanentFailure("as told");
                default -> outbox.send(timer.withDelay(Duration.parse(words[i])));
            }
        }
        journal.run("insert into effect (id, key) values (?, ?)", command.id(), results.toString());
    }

    @Handles(value = "timers", groupCommit = true)
    public void fire(Delivery<String> timer) throws SQLException {
        journal.run("insert into effect (id) values (?)", timer.id());
    }
}
