package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import jakarta.json.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The console in Chromium. The queue's name is markup, so every page on the way has to show it as text. */
class ConsoleBrowserIT {
    private static final String QUEUE = "<img src=x>&shop";
    private static final String MARKUP = "</pre></textarea>\"'><img src=x><script>document.title='run'</script>";
    private static final String DEAD_LETTERS = "/console/dead-letters?queue=" + Api.encode(QUEUE);

    private static Browser browser;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser(API.base());
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @AfterEach
    void noScriptErrorOrPolicyViolationWasLogged() {
        assertThat(browser.loggedErrors()).isEmpty();
        API.post(
                "/api/discards",
                Json.createObjectBuilder().add("queue", QUEUE).build().toString());
    }

    @Test
    void thePersonOnCallFixesABadDeploy() {
        DATABASE.execute("alter table console_orders add constraint bad_deploy check (order_id > 1000)");
        publish(
                IntStream.range(0, 200)
                        .mapToObj(i -> "{\"order_id\":" + i + "}")
                        .toList(),
                "order-");
        browser.openAs("admin", "/");
        browser.awaitText("#warnings", "200 dead letters in " + QUEUE + " since 20", "bad_deploy");
        assertThat(browser.all("[data-chart] canvas")).hasSize(2);
        browser.find("[aria-label^='Inspect: 200 dead letters in <img']").click();

        DATABASE.execute("alter table console_orders drop constraint bad_deploy");
        browser.click("#causes", "Try ten");
        browser.awaitText("h1", "Replay 10 dead letters?");
        assertThat(API.queue(QUEUE).getInt("dead")).isEqualTo(200);
        browser.click("main", "Replay 10");
        browser.awaitText("h1", "all succeeded");
        assertThat(effects("count(*)")).isEqualTo(10);

        browser.click("main", "Replay the 190 still dead");
        browser.awaitText("h1", "Replay 190 dead letters?");
        browser.find("[name=ratePerSecond]").sendKeys(Keys.chord(Keys.CONTROL, "a"), "100", Keys.ENTER);
        browser.awaitText("#progress", "Succeeded 190", "Failed again 0", "100 a second");
        assertThat(effects("count(*)")).isEqualTo(200);
        assertThat(effects("count(distinct order_id)")).isEqualTo(200);

        browser.click("main", "Back to dead letters");
        browser.awaitText(".state.no-match", "Nothing matches");
        browser.click(".top", "Audit");
        browser.awaitText("#audit", "admin bulk-replay " + QUEUE + " 190");
        browser.click(".top", "Log out");
        browser.awaitText("#notice", "You are logged out.");
    }

    @Test
    void aRefreshKeepsTheSelectionAndADiscardCanBeUndone() {
        publish(List.of("{}", "{}", "{}"), "ticked-");
        browser.openAs("admin", DEAD_LETTERS);
        browser.all("[name=ids]").subList(0, 2).forEach(WebElement::click);
        browser.find("[name=text]").sendKeys("half typ");

        publish(List.of("{}"), "later-");
        browser.returnToTab();
        browser.awaitText("#causes td", "4");
        assertThat(browser.all("[name=ids]:checked")).hasSize(2);
        assertThat(browser.run("return document.activeElement.value")).isEqualTo("half typ");

        browser.click("#letters", "Discard selected");
        browser.awaitText("h1", "Discard 2 dead letters?");
        browser.doubleClick("main button.danger");
        browser.awaitText("#progress", "Discarded 2");
        assertThat(API.deadLetters(QUEUE)).hasSize(2);
        browser.click("main", "Undo");
        browser.awaitText("#progress", "Restored 2");
        assertThat(API.deadLetters(QUEUE)).hasSize(4);
    }

    @Test
    void markupStaysTextAndAnEditChangesOnlyWhatWasTyped() {
        String body = "\r\n" + MARKUP + "\r\né";
        API.publish(QUEUE, MARKUP, body, "Warren-Header-note", MARKUP);
        String id = API.awaitDeadLetter(QUEUE, MARKUP).getString("id");
        browser.openAs("admin", DEAD_LETTERS + "&text=" + Api.encode(MARKUP));
        browser.awaitText("#letters", MARKUP);
        assertThat(browser.all("main img, main script")).isEmpty();

        browser.find(".top [name=id]").sendKeys(MARKUP, Keys.ENTER);
        Stream.of("h1", "#body pre", "#headers").forEach(part -> browser.awaitText(part, MARKUP));
        assertThat(browser.all("main img, main script")).isEmpty();

        browser.click("#edit", "Edit and replay");
        browser.find("textarea").sendKeys(Keys.ENTER, "more");
        browser.click("#edit", "Replay with this text");
        browser.awaitText("#notice", "Sent again");
        assertThat(API.get("/api/dead-letters/" + id + "/body").text()).isEqualTo(body);
        assertThat(ConsoleUser.loggedIn(API, "viewer")
                        .get("/console/dead-letter/body?edited=true&id=" + id)
                        .text())
                .isEqualTo(body + "\r\nmore");
        browser.awaitText("#attempts", "Attempt 2");
        browser.awaitText("h1", "dead");
        browser.doubleClick("form[action*='/discard'] button");
        browser.awaitText("#heading", "discarded", "by admin");
    }

    @Test
    void aQueueIsPausedTestedAndResumed() {
        browser.openAs("admin", "/console/queue?name=" + Api.encode(QUEUE));
        browser.click("main", "Pause");
        browser.awaitText("h1", QUEUE, "paused");
        browser.click("main", "Resume");
        browser.awaitText("#notice", "Resumed");

        browser.find("#send [name=id]").sendKeys("typed");
        assertThat(browser.typeThroughRefreshes("textarea", "{\"order", "_id\":", "5000}"))
                .isEqualTo("{\"order_id\":5000}");
        eventually(() -> assertThat(browser.find("#notice").isDisplayed()).isFalse());
        browser.doubleClick("#send button");
        browser.awaitText("main", "typed", "In " + QUEUE + " processed");
        assertThat(DATABASE.number("select count(*) from console_orders where order_id = 5000"))
                .isOne();
    }

    @Test
    void aViewerSeesEveryActionDisabledAndIsToldOfAnEndedLogin() {
        publish(List.of("{}"), "viewed-");
        String id = API.deadLetters(QUEUE).get(0).getString("id");
        browser.openAs("viewer", "/console");
        for (String page : List.of(
                DEAD_LETTERS,
                "/console/discard",
                "/console/dead-letter?id=" + id,
                "/console/queue?name=" + Api.encode(QUEUE))) {
            browser.open(page);
            assertThat(browser.all("main button:disabled[title*='Only an admin']"))
                    .as(page)
                    .isNotEmpty();
            assertThat(browser.all("main form:not(#filter) button:enabled"))
                    .as(page)
                    .isEmpty();
        }

        browser.forgetLogin();
        browser.returnToTab();
        browser.awaitText("#stale", "Not live", "Your login has ended");
        browser.awaitText("h1", QUEUE);
        browser.open("/console/login");
        assertThat(browser.loggedErrors()).allMatch(error -> error.contains("403"));
    }

    /** Publishes bodies that the queue refuses, and waits until they are dead letters. */
    private static void publish(List<String> bodies, String idPrefix) {
        int before = API.queue(QUEUE).getInt("dead");
        String batch = IntStream.range(0, bodies.size())
                .mapToObj(i -> "{\"id\":\"" + idPrefix + i + "\",\"body\":" + bodies.get(i) + "}")
                .collect(Collectors.joining("\n"));
        API.post("/api/queues/" + Api.encode(QUEUE) + "/batches", batch).expect(202);
        eventually(() -> assertThat(API.queue(QUEUE).getInt("dead")).isEqualTo(before + bodies.size()));
    }

    private static long effects(String count) {
        return DATABASE.number("select " + count + " from console_orders where order_id < 1000");
    }
}
