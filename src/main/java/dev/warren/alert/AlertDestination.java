package dev.warren.alert;

import com.rabbitmq.client.AMQP;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.message.JsonText;
import dev.warren.telemetry.FailureLog;
import jakarta.json.JsonObjectBuilder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The webhook, or one mail address. Alerts go straight to the built-in handler, and need neither broker nor database.
 *
 * @param mail whether it takes all its alerts in one message, and few messages
 * @param send returns false if the alerts are to be tried again
 */
record AlertDestination(String name, boolean mail, Predicate<List<Alert>> send) {
    private static final FailureLog FAILURES = new FailureLog(Logger.getLogger(AlertDestination.class.getName()));
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MAX_LISTED = 50;

    /** {@code console} is its address, or empty. An alert that is refused for good is dropped, so that later ones are sent. */
    static AlertDestination webhook(Handler handler, String console) {
        return new AlertDestination("webhook", false, alerts -> {
            Alert alert = alerts.get(0);
            return send(
                    handler,
                    Outcome.Failed::permanent,
                    alert.id(),
                    JsonText.PROVIDER
                            .createObjectBuilder()
                            .add("id", alert.id())
                            .add("status", alert.cleared() ? "cleared" : "firing")
                            .add("key", alert.key())
                            .add("title", alert.title())
                            .add("detail", alert.detail())
                            .add("link", link(alert, console))
                            .add("since", time(alert.since()))
                            .add("at", time(alert.at()))
                            .add("text", text(alert, console)));
        });
    }

    static AlertDestination mail(Handler handler, String address, String console) {
        return new AlertDestination(address, true, alerts -> {
            int unlisted = alerts.size() - MAX_LISTED;
            String more = alerts.size() > 1 ? " (and " + (alerts.size() - 1) + " more)" : "";
            String text = alerts.stream()
                    .limit(MAX_LISTED)
                    .map(alert -> text(alert, console))
                    .collect(Collectors.joining(
                            "\n\n", "", unlisted > 0 ? "\n\nAnd " + unlisted + " more. " + console : ""));
            return send(
                    handler,
                    failed -> false, // the next mail has the later alerts too
                    address + alerts.stream().map(Alert::id).toList(),
                    JsonText.PROVIDER
                            .createObjectBuilder()
                            .add("to", address)
                            .add("subject", "Warren: " + alerts.get(0).title() + more)
                            .add("text", text)
                            .add(
                                    "headers",
                                    JsonText.PROVIDER.createObjectBuilder().add("Auto-Submitted", "auto-generated")));
        });
    }

    private static String text(Alert alert, String console) {
        String when = alert.cleared()
                ? "From " + time(alert.since()) + " to " + time(alert.at())
                : "Since " + time(alert.since());
        return Stream.of(alert.title(), alert.detail(), when, link(alert, console))
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    private static String link(Alert alert, String console) {
        return console.isEmpty() ? "" : console + alert.page();
    }

    private static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static boolean send(Handler handler, Predicate<Outcome.Failed> givesUp, String id, JsonObjectBuilder body) {
        AMQP.BasicProperties json = new AMQP.BasicProperties.Builder()
                .contentType("application/json")
                .build();
        Envelope message = new Envelope("", "", json, body.build().toString().getBytes(StandardCharsets.UTF_8));
        Outcome outcome;
        try {
            outcome = handler.handle(new InboundMessage(
                    "warren.alerts", id, null, message, 1, null, Instant.now().plus(TIMEOUT)));
        } catch (Exception e) {
            outcome = Outcome.thrown(e);
        }
        if ((outcome instanceof Outcome.Outage outage ? outage.ifOthersSucceed() : outcome)
                instanceof Outcome.Failed failed) {
            boolean dropped = givesUp.test(failed);
            FAILURES.log(
                    "An alert was not delivered, and is " + (dropped ? "dropped" : "tried again"),
                    failed.error(),
                    failed.cause());
            return dropped;
        }
        return true;
    }
}
