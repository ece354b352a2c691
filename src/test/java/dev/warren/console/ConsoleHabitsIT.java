package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console as people use it: they click twice, type slowly, and work on the same thing at once. */
class ConsoleHabitsIT {
    private static final String QUEUE = "console-habits";
    private static final String QUEUE_PAGE = "/console/queue?name=" + QUEUE;

    private static Browser browser;

    private final String id = Script.id("habit");
    private long lastAudited = DATABASE.number("select coalesce(max(id), 0) from warren.audit");

    @BeforeAll
    static void logIn() {
        browser = new Browser(API.base());
        browser.openAs("admin", QUEUE_PAGE);
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @Test
    void aDoubleClickOnAQueueActsOnce() {
        browser.open(QUEUE_PAGE);
        clickTwice("/queue/pause", "pause");
        browser.run("document.addEventListener('submit', () => sessionStorage.submitted = true)");
        browser.secondClick("[action*='/queue/resume'] button");
        assertThat(browser.run("return sessionStorage.submitted")).isNull();
        clickTwice("/queue/resume", "resume");

        retrying(id);
        browser.open(QUEUE_PAGE);
        clickTwice("/queue/retry-now", "retry-now");

        DATABASE.execute(
                "insert into warren.queue (name, settings, handler, group_commit) values (?, '{}', 'none', false)", id);
        eventually(() -> API.queue(id));
        browser.open("/console/queue?name=" + id);
        clickTwice("/queue/forget", "forget");
    }

    @Test
    void aDoubleClickOnAPendingMessageActsOnce() {
        retrying(id);
        browser.open("/console/message?id=" + id);
        clickTwice("/message/retry-now", "retry-now");

        API.publish(QUEUE, id + "-listed", "{}", "Warren-Delay", "1h");
        browser.open("/console/pending?state=scheduled&queue=" + QUEUE);
        clickTwice("/pending/cancel", "cancel");

        API.publish(QUEUE, id + "-found", "{}", "Warren-Delay", "1h");
        browser.open("/console/message?id=" + id + "-found");
        clickTwice("/message/cancel", "cancel");
    }

    @Test
    void aDoubleClickOnADeadLetterActsOnce(@TempDir Path folder) throws IOException {
        String page = dead(id);
        browser.open(page);
        clickTwice("/dead-letter/discard", "discard");
        clickTwice("/dead-letter/restore", "restore");
        clickTwice("/dead-letter/replay", "replay");

        reopenWhenDead(page);
        clickTwice("/dead-letter/edit", "edit", "replay");

        reopenWhenDead(page);
        browser.find("[type=file]")
                .sendKeys(Files.writeString(folder.resolve("new"), "[]").toString());
        clickTwice("/dead-letter/upload", "edit", "replay");

        String group = API.awaitDeadLetter(QUEUE, id).getString("group");
        browser.open("/console/note?group=" + group);
        browser.find("[name=note]").sendKeys("seen");
        clickTwice("/console/note", "note");
    }

    @Test
    void aDoubleClickOnABulkActionActsOnce() {
        List.of("-1", "-2", "-3").forEach(number -> dead(id + number));
        browser.open("/console/discard?text=" + id);
        clickTwice("/console/discard", "bulk-discard");
        clickTwice("/job/undo", "bulk-restore");

        browser.open("/console/discard?text=" + id);
        clickTwice("/console/discard", "bulk-discard");
        browser.open("/console/restore?text=" + id);
        clickTwice("/console/restore", "bulk-restore");

        browser.open("/console/replay?text=" + id);
        browser.run("document.querySelector('[name=ratePerSecond]').value = '0.001'");
        clickTwice("/console/replay", "bulk-replay");
        clickTwice("/job/stop", "cancel-bulk-replay");
    }

    @Test
    void slowTypingSurvivesRefreshesOnEveryPageWithAField() {
        for (List<String> field : List.of(
                List.of("/console", ".top [name=id]"),
                List.of(QUEUE_PAGE, "#send [name=id]"),
                List.of("/console/dead-letters", "[name=since]"),
                List.of("/console/audit", "[name=user]"))) {
            browser.open(field.get(0));
            assertThat(browser.typeThroughRefreshes(field.get(1), "1", "2", "h"))
                    .as(field.get(0))
                    .isEqualTo("12h");
        }
    }

    @Test
    void twoLoginsSeeEachOthersActionsAndOverwriteNothing() {
        String page = dead(id);
        try (Browser other = new Browser(API.base())) {
            other.openAs("admin", page);
            reopenWhenDead(page);
            browser.typeThroughRefreshes("[name=body]", " m");
            other.click("#edit", "Edit and replay");
            other.find("[name=body]").sendKeys(" theirs");
            other.click("#edit", "Replay with this text");
            other.awaitText("#attempts", "Attempt 2");

            assertThat(browser.typeThroughRefreshes("[name=body]", "i", "ne")).isEqualTo("no mine");
            browser.click("#edit", "Replay with this text");
            browser.awaitText("#edit output", "edited");
            assertThat(browser.find("[name=body]").getDomProperty("value")).isEqualTo("no mine");

            browser.open(QUEUE_PAGE);
            browser.click("main", "Pause");
            browser.awaitText("#notice", "Paused on every instance");
            other.open(QUEUE_PAGE);
            other.click("main", "Resume");
            other.awaitText("h1", "running");
            other.doubleClick(".who button");
            other.awaitText("main", "Log in");
        }
        eventually(() -> {
            browser.returnToTab();
            assertThat(browser.find("main").getText()).contains("running").doesNotContain("Paused");
        });
    }

    /** Double-clicks the button of the form that posts there, which must end on no error page. */
    private void clickTwice(String action, String... audited) {
        browser.doubleClick("form[action*='" + action + "'] button");

        assertThat(browser.all("#problem")).as(action).isEmpty();
        assertThat(DATABASE.column("select action from warren.audit where id > ? order by id", lastAudited))
                .containsExactly((Object[]) audited);
        lastAudited = DATABASE.number("select max(id) from warren.audit");
    }

    private void reopenWhenDead(String page) {
        API.awaitState(QUEUE, id, "dead");
        browser.open(page);
        browser.click("#edit", "Edit and replay");
    }

    private static void retrying(String messageId) {
        API.publish(QUEUE, messageId, "{\"batch\":\"" + messageId + "\",\"n\":1}");
        API.awaitState(QUEUE, messageId, "retrying");
    }

    /** Returns its page. */
    private static String dead(String messageId) {
        API.publish(QUEUE, messageId, "no");
        return "/console/dead-letter?id="
                + API.awaitDeadLetter(QUEUE, messageId).getString("id");
    }
}
