package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Another application's dead letter, from its arrival until it is erased. Its type and its note are markup. */
class TriagePagesIT {
    private static final String DLQ = "theirs-dlq";
    private static final String MARKUP = "\"><img src=x>";

    @Test
    void anOperatorNamesItsQueueNotesTheCauseReplaysAndErasesIt() {
        String queue = Script.id("pages");
        BROKER.with(channel -> channel.queueDeclare(queue, true, false, false, null));
        eventually(() -> assertThat(API.queue(DLQ).getString("state")).isEqualTo("running"));
        for (String type : new String[] {MARKUP, "other"}) {
            BROKER.publish(
                    "",
                    DLQ,
                    TestBroker.persistent()
                            .messageId(queue + type)
                            .type(type)
                            .headers(Map.of("x-exception-message", "The pages are out of stock"))
                            .build(),
                    "{}".getBytes(UTF_8));
        }
        API.awaitDeadLetter(DLQ, queue + "other");
        JsonObject dead = API.awaitDeadLetter(DLQ, queue + MARKUP);
        String letter = "/console/dead-letter?id=" + dead.getString("id");

        try (Browser browser = new Browser(API.base())) {
            browser.openAs("admin", letter);
            browser.awaitText("#origin", "is not known");
            assertThat(browser.find("#heading button.primary").isEnabled()).isFalse();
            browser.find("#origin [name=queue]").sendKeys(queue);
            browser.find("#origin [name=wholeCause]").click();
            browser.click("#origin", "Set the queue");
            browser.awaitText("#heading", "In " + queue, "taken from " + DLQ, MARKUP);

            browser.open("/console");
            browser.awaitText("#queues", DLQ);
            browser.awaitText("#other-queues", queue + " 2");
            browser.click("#other-queues", queue);
            browser.click("#causes", "Add a note");
            browser.awaitText("h1", "Note on a cause");
            browser.find("[name=note]").sendKeys(MARKUP);
            browser.click("main", "Save");
            browser.awaitText("#causes", "Note: " + MARKUP);

            browser.click("#letters", MARKUP);
            browser.awaitText("#letters", "Replay all 1");
            String export = browser.find("#letters header a").getDomAttribute("href");
            assertThat(ConsoleUser.loggedIn(API, "viewer")
                            .get(export)
                            .expect(200)
                            .text()
                            .lines())
                    .singleElement()
                    .asString()
                    .contains(dead.getString("id"));
            browser.click("#letters", "Replay all 1");
            browser.click("main", "Replay 1");
            browser.awaitText("h1", "sent, none has come back");

            browser.open(letter);
            browser.awaitText("#replayed", "cannot see whether");
            browser.click("#heading", "Erase");
            browser.awaitText("h1", "for good?");
            browser.doubleClick("main button.danger");
            browser.awaitText("#letters", "Replay all 1");
            assertThat(browser.loggedErrors()).isEmpty();
        }
        assertThat(API.get("/api/audit?action=erase&queue=" + Api.encode(queue)).items())
                .hasSize(1);
        assertThat(BROKER.ready(queue)).isEqualTo(1);
        API.post("/api/discards", "{\"queue\": \"" + queue + "\"}").expect(202);
    }
}
