package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.SMTP;
import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.ContentEncoding;
import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each action takes effect once, on what its page showed, and the pages then say what happened. */
class ConsoleActionsIT {
    private static final String QUEUE = "console-bodies";

    private final ConsoleUser admin = ConsoleUser.loggedIn(API, "admin");
    private final String id = Script.id("acted");

    @Test
    void aFormThatIsPostedSeveralTimesAtOnceActsOnce() {
        String form = form("/console/queue?name=console-raw", "/console/queue/send") + "&body=1";
        String send = "/console/queue/send?name=console-raw";
        admin.submit(send, form + "&headers=wrong").expect(400);
        admin.submit(send, form + "&headers=wrong").expect(400);

        List<CompletableFuture<Api.Answer>> posts = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> admin.submit(send, form)))
                .limit(4)
                .toList();

        assertThat(posts.stream()
                        .map(post -> post.join().expect(303).header("Location"))
                        .distinct())
                .hasSize(1);
        assertThat(BROKER.ready("console-raw")).isOne();
    }

    @Test
    void aConfirmationCoversWhatItCountedAndIsFoundFromEachLetter() {
        String older = dead(id + "-older", "no");
        API.post("/api/dead-letters/" + older + "/discard", "").expect(200);
        String counted = dead(id + "-counted", "no");
        String form = form("/console/discard?text=" + id, "/console/discard");
        API.post("/api/dead-letters/" + older + "/restore", "").expect(200);

        String job = admin.submit("/console/discard", form).expect(303).header("Location");

        assertThat(admin.submit("/console/discard", form).header("Location")).isEqualTo(job);
        assertThat(letter(older).getString("state")).isEqualTo("dead");
        assertThat(letter(counted).getString("discardedBy")).isEqualTo("admin");
        assertThat(admin.read("/console/discarded?text=" + id)).contains("by admin");
        for (String filter :
                List.of("subject=" + counted, "text=" + id + "-counted&queue=" + QUEUE + "&user=ADM&action=discard")) {
            assertThat(admin.read("/console/audit?" + filter)).contains("admin bulk-discard", "1 in " + QUEUE + ": ");
        }
        assertThat(admin.read("/console/audit?subject=" + older)).doesNotContain("bulk-discard");

        String spent = "Nothing that it discarded is left";
        assertThat(admin.get(job).text()).doesNotContain(spent);
        admin.submit(job.replace("job", "job/undo"), "").expect(303);
        assertThat(admin.get(job).text()).contains(spent);
    }

    @Test
    void aStaleEditIsRefusedAndEveryEditIsKept() {
        String letter = dead(id, "{}");
        String edit = "/console/dead-letter/edit?id=" + letter;
        String stale = form("/console/dead-letter?id=" + letter, edit);
        API.post("/api/dead-letters/" + letter + "/replay?lastEdit=0", "[1]").expect(200);
        API.awaitState(QUEUE, id, "dead");

        admin.submit(edit, stale + "&body=%5B2%5D").expect(409);
        API.post("/api/dead-letters/" + letter + "/replay?lastEdit=0", "[2]").problem(409, "edited");
        assertThat(admin.submit(edit, "lastEdit=1&body=%5B3").expect(400).text())
                .contains("not JSON");
        admin.submit(edit, "lastEdit=1&body=%5B3&anyway=true").expect(303);

        assertThat(Stream.of(1, 2)
                        .map(n -> API.get("/api/dead-letters/" + letter + "/body?edit=" + n)
                                .text()))
                .containsExactly("[1]", "[3");
    }

    @Test
    void aMailShowsEachRecipientAndSaysWhenAReplayReachesNobody() {
        String served = id + "@example.com";
        String refused = id + "-gone@example.com";
        SMTP.reply(refused, "550 5.1.1 no such user");
        String mail = "{\"subject\":\"s\",\"to\":[\"%s\"]}";
        API.publish("mail", id, mail.formatted(served + "\",\"" + refused));
        String letter = API.awaitDeadLetter("mail", id).getString("id");

        assertThat(letter(letter).getJsonArray("recipients").getValuesAs(JsonObject.class))
                .extracting(one -> one.getString("address") + " " + one.get("delivered") + " " + one.get("inReplay"))
                .containsExactly(served + " true false", refused + " false true");
        assertThat(admin.read("/console/dead-letter?id=" + letter))
                .contains(served + " Delivered leaves it out", "no such user goes to it");

        assertThat(admin.follow(admin.submit(
                        "/console/dead-letter/edit?id=" + letter, "body=" + Api.encode(mail.formatted(served)))))
                .contains("No mail is sent");
        API.awaitState("mail", id, "processed");
        assertThat(SMTP.receivedBy(served)).hasSize(1);
    }

    @Test
    void aMailWithACorrectedAddressGoesToThatAddressAlone() {
        List<String> to = Stream.of("-a", "-b", "-typo", "-c")
                .map(name -> id + name + "@example.com")
                .toList();
        SMTP.reply(to.get(2), "550 5.1.1 no such user");
        String mail = "{\"subject\":\"s\",\"to\":[\"%s\",\"%s\",\"%s\"]}";
        API.publish("mail", id, mail.formatted(to.get(0), to.get(1), to.get(2)));
        String letter = API.awaitDeadLetter("mail", id).getString("id");

        String corrected = Api.encode(mail.formatted(to.get(0), to.get(1), to.get(3)));
        assertThat(admin.follow(admin.submit("/console/dead-letter/edit?id=" + letter, "body=" + corrected)))
                .contains("Sent again");

        API.awaitState("mail", id, "processed");
        assertThat(to).map(address -> SMTP.receivedBy(address).size()).containsExactly(1, 1, 0, 1);
    }

    @Test
    void aReplayThatFailsRetryablyShowsItsErrorAtOnce() {
        API.publish("console-retry", id, "{\"batch\":\"" + id + "\",\"n\":1}");
        API.awaitState("console-retry", id, "retrying");
        String message = "?queue=console-retry&id=" + id;
        assertThat(admin.read("/console/message" + message)).contains("Retry now");
        admin.submit("/console/message/retry-now" + message, "").expect(303);
        API.awaitState("console-retry", id, "dead");

        String job = admin.submit("/console/replay", "limit=10&text=" + id).header("Location");

        eventually(() -> assertThat(admin.read(job)).contains("Failed again 1", "1 will be retried", "ops_row"));
    }

    @Test
    void aPickedReplayLeadsToItsOwnLettersAndTheirCauseKeepsItsFirstTime() {
        String picked = dead(id + "-picked", "{\"n\":\"x\"}");
        dead(id + "-other", "{\"n\":\"x\"}");
        String groups = "/api/dead-letter-groups?group=" + letter(picked).getString("group");
        String firstAt = API.get(groups).items().get(0).getString("firstAt");

        String job = admin.submit("/console/replay", "limit=1&ids=" + picked).header("Location");

        eventually(() -> assertThat(admin.read(job)).contains("Failed again 1", "Replay the 1 still dead"));
        String list = job.replace("job?id", "dead-letters?job");
        assertThat(admin.get(job).text()).contains(list);
        assertThat(admin.read(list))
                .contains(id + "-picked", "Only one bulk action")
                .doesNotContain(id + "-other");
        assertThat(API.get(groups).items().get(0).getString("firstAt")).isEqualTo(firstAt);
    }

    @Test
    void aDiscardSaysWhatIsParkedBehindIt() {
        API.publish("console-ordered", id, "{\"key\":\"k\"}");
        API.publish("console-ordered", id + "-next", "{\"key\":\"k\",\"n\":1}");
        String letter = API.awaitDeadLetter("console-ordered", id).getString("id");
        API.awaitState("console-ordered", id + "-next", "parked");

        for (String page : List.of("/console/dead-letter?id=" + letter, "/console/discard?queue=console-ordered")) {
            assertThat(admin.read(page)).contains("1 message with the same key is parked behind it");
        }
        assertThat(admin.read("/console")).contains("console-ordered has blocked keys");
        API.post("/api/dead-letters/" + letter + "/discard", "").expect(200);
    }

    @Test
    void aSearchFindsTextHoweverItsJsonIsSpelled() {
        String letter = dead(id, "{\"name\":\"J\\u00FCrgen \\ud83d\\ude00\",\"url\" : \"a\\/b\",\"tags\":[1,2]}");
        String search = "/api/dead-letters?queue=" + QUEUE + "&text=";

        for (String text : List.of("JÜRGEN 😀", "J\\u00fcrgen", "\"url\": \"a/b\",  \"tags\": [    1,    2  ]")) {
            assertThat(API.get(search + Api.encode(text)).text()).as(text).contains(letter);
        }
        assertThat(API.get(search + Api.encode("Jürg en")).text()).doesNotContain(letter);
    }

    @Test
    void aTestMessageTakesHeaders() {
        admin.submit(
                        "/console/queue/send?name=console-header",
                        "body=" + Api.encode("{\"n\":1}") + "&headers=ref:+" + id)
                .expect(303);
        API.awaitState("console-header", id, "processed");
    }

    @Test
    void aCompressedLetterIsEditedAsText() {
        byte[] body = ContentEncoding.of("gzip").compress("was compressed".getBytes(UTF_8));
        BROKER.publish(
                "",
                QUEUE,
                TestBroker.persistent().messageId(id).contentEncoding("gzip").build(),
                body);
        String letter = API.awaitDeadLetter(QUEUE, id).getString("id");
        assertThat(admin.read("/console/dead-letter?id=" + letter)).contains("was compressed Replay with this text");

        admin.submit("/console/dead-letter/edit?id=" + letter, "body=" + Api.encode("{\"n\":1}"))
                .expect(303);

        API.awaitState(QUEUE, id, "processed");
    }

    @Test
    void aScheduledIdIsCancelledWhereItIsLookedUp() {
        API.publish(QUEUE, id, "{}", "Warren-Delay", "1h");
        assertThat(admin.read("/console/message?id=" + id)).contains("Delete it for good");

        Api.Answer cancelled = admin.submit("/console/message/cancel?queue=" + QUEUE + "&id=" + id, "");

        assertThat(admin.follow(cancelled)).contains("Cancelled by admin").doesNotContain("unknown");
        assertThat(admin.read("/console/message?id=" + id)).contains("In " + QUEUE + " cancelled");
    }

    @Test
    void soIsOneThatIsScheduledForAnExchange() {
        API.post(
                        "/api/exchanges/amq.topic/messages?routingKey=" + id,
                        "{}",
                        "Idempotency-Key",
                        id,
                        "Warren-Delay",
                        "1h")
                .expect(202);
        assertThat(admin.read("/console/message?id=" + id)).contains("Delete it for good");

        assertThat(admin.follow(admin.submit("/console/message/cancel?id=" + id, "")))
                .contains("For an exchange cancelled");
    }

    @Test
    void aSqlQueueWithNoBacklogHasPrefetchAdvice() {
        API.publish(QUEUE, id, "{\"n\":1}");

        eventually(() -> assertThat(admin.read("/console/queue?name=" + QUEUE)).contains("Handling time"));
    }

    @Test
    void anActionKeepsTheChartSpan() {
        assertThat(admin.get("/console/queue?name=" + QUEUE + "&span=1h").text())
                .contains("/pause?name=" + QUEUE + "&amp;span=1h");
        assertThat(admin.submit("/console/queue/resume?name=" + QUEUE + "&span=1h", "")
                        .header("Location"))
                .endsWith("span=1h");
    }

    private String form(String page, String action) {
        return ConsoleUser.hiddenFields(admin.get(page).expect(200).text(), action);
    }

    private static String dead(String messageId, String body) {
        API.publish(QUEUE, messageId, body);
        return API.awaitDeadLetter(QUEUE, messageId).getString("id");
    }

    private static JsonObject letter(String id) {
        return API.get("/api/dead-letters/" + id).expect(200).json();
    }
}
