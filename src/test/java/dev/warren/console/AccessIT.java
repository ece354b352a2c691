package dev.warren.console;

import static dev.warren.console.Team.OTHER;
import static dev.warren.console.Team.OWN;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.Shared;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a limited login gets from requests that name no queue, and the indirect ways to another queue. */
class AccessIT {
    private static final Api TEAM = API.as("team-admin");
    private static final Api VIEWER = API.as("team-viewer");

    private final String id = Script.id("both");

    @Test
    void listsAndCountsHaveTheOwnQueueAlone() {
        OWN.letter(id);
        OTHER.letter(id);

        assertThat(each(VIEWER.get("/api/queues"), "name")).containsExactly(OWN.queue());
        assertThat(each(VIEWER.get("/api/messages?id=" + id), "queue")).containsExactly(OWN.queue());
        assertThat(each(VIEWER.get("/api/dead-letters?text=" + id), "queue")).containsExactly(OWN.queue());
        assertThat(each(VIEWER.get("/api/dead-letter-groups"), "queue")).containsOnly(OWN.queue());
        eventually(() -> assertThat(List.of(
                        VIEWER.get("/api/status").json().getInt("dead"),
                        VIEWER.get("/api/dead-letters").json().getInt("total")))
                .containsOnly(API.queue(OWN.queue()).getInt("dead")));
    }

    @Test
    void theRelaysBacklogIsThatOfTheOwnDestinations() {
        String row = OTHER.schedule("queues/" + OTHER.queue(), id);
        DATABASE.execute("update warren.held set send_failures = 1 where id = ?::uuid", row);

        assertThat(API.get("/api/status").json().getInt("unsendable")).isPositive();
        assertThat(VIEWER.get("/api/status").json().getInt("unsendable")).isZero();
        API.delete("/api/pending/" + row).expect(200);
    }

    @Test
    void theOverviewsChartSumsTheOwnQueuesAlone() {
        String sample = "insert into warren.queue_sample values (?, now() - interval '1 min', 0, 0, ?)";
        DATABASE.execute(sample, OWN.queue(), 0);
        DATABASE.execute(sample, OTHER.queue(), 7_650_000);

        assertThat(ConsoleUser.loggedIn(API, "admin").get("/console").text()).containsPattern("[,\\[]765\\d{4}\\b");
        assertThat(ConsoleUser.loggedIn(API, "team-viewer").get("/console").text())
                .doesNotContainPattern("[,\\[]765\\d{4}\\b");
        DATABASE.execute("delete from warren.queue_sample where queue = ?", OTHER.queue());
    }

    @Test
    void aBulkJobAndItsUndoCoverTheOwnQueueAlone() {
        OWN.letter(id);
        OTHER.letter(id);
        String filter = "{\"text\":\"" + id + "\"}";

        JsonObject job = TEAM.post("/api/discards", filter).expect(202).json();
        assertThat(job.getInt("total")).isOne();
        assertThat(states()).containsExactly("discarded", "dead");
        assertThat(each(VIEWER.get("/api/discards"), "id")).contains(job.getString("id"));

        Team.job("discard", id);
        TEAM.post("/api/discards/" + job.getString("id") + "/restore", "").expect(202);
        assertThat(states()).containsExactly("dead", "discarded");

        Api neighbour = API.as("neighbour");
        Api.Answer empty = neighbour.post("/api/discards", filter).expect(202);
        assertThat(neighbour.get(empty.header("Location")).expect(200).json().getInt("total"))
                .isZero();
        VIEWER.get(empty.header("Location")).expect(404);
    }

    @Test
    void aJobOverSeveralTeamsShowsInTheAuditWithoutItsDetail() {
        String letter = OWN.letter(id);
        String othersLetter = OTHER.letter(id + "-b");
        String job = Team.job("discard", id);

        TEAM.get("/api/discards/" + job).expect(404);
        TEAM.post("/api/discards/" + job + "/restore", "").expect(404);
        assertThat(TEAM.get("/api/audit?subject=" + letter).items())
                .extracting(entry -> entry.getString("action") + ":" + entry.getString("detail"))
                .containsExactly("bulk-discard:");
        for (String query : List.of("subject=" + othersLetter, "text=" + id + "-b", "text=" + OTHER.queue())) {
            assertThat(each(API.get("/api/audit?" + query), "subject")).contains(job);
            assertThat(TEAM.get("/api/audit?" + query).json().getInt("total"))
                    .as(query)
                    .isZero();
        }
    }

    @Test
    void anotherLoginsSelectionReachesNoFurther() {
        OWN.letter(id);
        OTHER.letter(id);
        String page = ConsoleUser.loggedIn(API, "admin")
                .get("/console/discard?text=" + id)
                .text();

        ConsoleUser.loggedIn(API, "team-admin")
                .submit("/console/discard", ConsoleUser.hiddenFields(page, "/console/discard"))
                .expect(303);

        assertThat(states()).containsExactly("discarded", "dead");
    }

    @Test
    void aMessageForAnExchangeBelongsToThatExchange() {
        String others = OTHER.schedule("exchanges/" + OTHER.exchange(), id);
        assertThat(VIEWER.get("/api/messages?id=" + id).items()).isEmpty();
        String own = OWN.schedule("exchanges/" + OWN.exchange(), id);
        assertThat(VIEWER.get("/api/messages?id=" + id).items()).hasSize(1);
        assertThat(each(VIEWER.get("/api/pending?limit=1000"), "id"))
                .contains(own)
                .doesNotContain(others);

        API.delete("/api/pending/" + others).expect(200);
        TEAM.delete("/api/pending/" + own).expect(200);

        assertThat(each(VIEWER.get("/api/audit?text=" + id), "subject")).containsExactly(own);
    }

    @Test
    void aPublishHasNoSecondDestination() {
        Api publisher = API.as("team-publisher");
        String own = "/api/queues/" + OWN.queue();
        String other = "/api/queues/" + OTHER.queue();

        for (String header : List.of("Warren-Header-CC", "Warren-Header-BCC", "Warren-Reply-To")) {
            publisher.post(own + "/messages", "{}", header, OTHER.queue()).problem(400, "invalid");
        }
        publisher
                .post(own + "/batches", "{\"body\":1,\"queue\":\"" + OTHER.queue() + "\"}")
                .problem(400, "invalid");
        publisher.post(own + ";x/messages", "{}").problem(403, "forbidden");
        publisher.post(other + "/messages", "{}", "Prefer", "wait=1").problem(403, "forbidden");
        publisher.post(other + "/messages", "{}", "Warren-Delay", "1h").problem(403, "forbidden");

        Api everyExchange = API.as("all-exchanges");
        for (String exchange : List.of("amq.default", "amq%2Edefault", OTHER.queue() + ".shards")) {
            everyExchange
                    .post("/api/exchanges/" + exchange + "/messages?routingKey=" + OTHER.queue(), "{}")
                    .problem(403, "forbidden");
        }
        everyExchange.post("/api/exchanges/warren.dead/messages", "{}").problem(403, "reserved");
    }

    @Test
    void buttonsAreDisabledOnAQueueThatTheLoginOnlyViews() {
        for (String page : List.of("/console/queue?name=" + OWN.queue(), "/console/dead-letter?id=" + OWN.letter(id))) {
            assertThat(ConsoleUser.loggedIn(API, "neighbour").get(page).text()).contains("viewer of this queue");
            assertThat(ConsoleUser.loggedIn(API, "team-admin").get(page).text()).doesNotContain("viewer of this queue");
        }
    }

    @Test
    void aUserNeedsItsPasswordAndGetsNeitherMetricsNorTheConsoleAsAPublisher() {
        new Api(API.base(), "team-admin", "wrong").get("/api/queues").problem(401, "unauthorized");
        API.as(null).get("/api/queues", "Authorization", "Basic !").problem(401, "unauthorized");
        VIEWER.get("/metrics").expect(401);
        assertThat(ConsoleUser.logIn(API, "team-publisher", Api.PASSWORD, "")
                        .expect(403)
                        .text())
                .contains("needs the role");
        assertThat(Shared.SERVER.log()).doesNotContain(Api.PASSWORD, "team-publisher");
    }

    private List<String> states() {
        return List.of(
                API.message(OWN.queue(), id).getString("state"),
                API.message(OTHER.queue(), id).getString("state"));
    }

    private static List<String> each(Api.Answer list, String member) {
        return list.expect(200).items().stream()
                .map(item -> item.getString(member, ""))
                .toList();
    }
}
