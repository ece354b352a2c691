package dev.warren.handler;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types, events, declared failures and lists, in {@link dev.warren.testing.typed.TypedHandlers}. */
class TypedHandlersIT {
    private static final String OK = row("ok");

    @Test
    void anEventReachesItsMethodAndWhatFollowsFromItKeepsTheCorrelationId() {
        String order = id("order");
        String user = BROKER.factory().getUsername();
        until(() -> API.queue("typed").getInt("consumers") > 0);
        BROKER.publish(
                "events",
                "typed.placed",
                TestBroker.persistent()
                        .messageId(order)
                        .type("typed.placed")
                        .correlationId("flow-1")
                        .headers(Map.of("tenant", "acme"))
                        .timestamp(Date.from(Instant.parse("2026-03-01T10:00:00Z")))
                        .appId("till")
                        .userId(user)
                        .replyTo("nobody")
                        .build(),
                order(order).getBytes(UTF_8));

        for (String key : List.of(order, order + "-at-once")) {
            eventually(() -> assertThat(SCRIPT.effectsOfKey(key))
                    .containsExactlyInAnyOrder(
                            "typed-subscriber events flow-1", "typed-other-subscriber events flow-1"));
        }
        assertThat(SCRIPT.effectsOfKey("audit-" + order))
                .containsExactly("acme 2026-03-01T10:00:00Z till " + user + " nobody");
        eventually(() -> assertThat(DATABASE.column("select pattern from warren.binding where queue = 'typed'"))
                .containsExactly("typed.placed"));
    }

    @Test
    void anUnknownTypeIsADeadLetterAtOnce() {
        String id = id("unknown");
        API.publish("typed", id, order(id), "Warren-Type", "typed.lost");

        assertThat(API.awaitDeadLetter("typed", id).getString("error"))
                .isEqualTo("No method takes the type typed.lost. The known types are Paid, typed.placed.");
    }

    /** The queue has no retries, so one spent attempt would make a dead letter. */
    @ParameterizedTest
    @CsvSource({"false, the bank is down", "true, the bank refuses connections"})
    void anOutageSpendsNoAttemptsMakesFewCallsAndEndsByItself(boolean listed, String reason) {
        String run = id("outage");
        pack("typed-bank", "Charge", run, 40, i -> charge(run, listed));

        awaitWaiting("typed-bank", reason);
        until(() -> callSeconds(run) > 2);
        long callsWhileDown = count("call", run);
        SCRIPT.open(run);

        until(() -> count("effect", run) == 40);
        assertThat(callsWhileDown).isLessThan(15);
        assertThat(DATABASE.number("select max(attempt) from call where starts_with(id, ?)", run))
                .isOne();
        assertThat(API.deadLetters("typed-bank")).isEmpty();
        eventually(() -> assertThat(API.queue("typed-bank").getString("state")).isEqualTo("running"));
    }

    @Test
    void anotherTypesSuccessDoesNotMakeAnOutageTheMessagesFault() {
        String id = id("charge");
        API.publish("typed-bank", id, charge(id, false), "Warren-Type", "Charge");
        SCRIPT.awaitCalls(id, 1);

        String paid = id("paid");
        pack("typed-bank", "Paid", paid, 5, i -> order(paid));
        until(() -> count("effect", paid) == 5);
        SCRIPT.awaitCalls(id, (int) SCRIPT.calls(id) + 2);
        SCRIPT.open(id);

        SCRIPT.awaitEffect(id);
        assertThat(API.deadLetters("typed-bank")).isEmpty();
    }

    @Test
    void bodiesThatDoNotBindCostAListNoRerun() {
        String run = id("unbound");
        pack("typed-list", "Row", run, 30, i -> i == 3 ? "[]" : i == 9 ? row(" ") : OK);

        assertThat(API.awaitDeadLetter("typed-list", run + "-9").getString("error"))
                .contains("action");
        API.awaitDeadLetter("typed-list", run + "-3");
        until(() -> count("effect", run) == 28);
        assertThat(count("call", run)).isEqualTo(28);
        assertThat(DATABASE.number("select count(distinct tx) from effect where starts_with(id, ?)", run))
                .isLessThan(5);
    }

    @Test
    void aListIsHalvedUntilTheBadMessagesAreAlone() {
        String run = id("halved");
        Map<Integer, String> bad = Map.of(4, "throw", 17, "bad-flush", 18, "rollback-only");
        pack("typed-list", "Row", run, 40, i -> row(bad.getOrDefault(i, "ok")));

        assertThat(bad.keySet().stream().sorted().map(i -> API.awaitDeadLetter("typed-list", run + "-" + i)))
                .extracting(letter -> letter.getString("reason"))
                .containsExactly("exhausted", "permanent", "exhausted");
        until(() -> count("effect", run) == 37);
        assertThat(DATABASE.column("select distinct id from call where attempt > 1 and starts_with(id, ?)", run))
                .containsExactlyInAnyOrder(run + "-4", run + "-18");
    }

    @Test
    void retryLaterOutlastsAShorterSchedule() {
        String id = id("later");
        API.publish("typed-list", id, row("later"));

        SCRIPT.awaitEffect(id);
        assertThat(SCRIPT.calls(id)).isEqualTo(2);
        assertThat(callSeconds(id)).isGreaterThanOrEqualTo(1.5);
        assertThat(API.message("typed-list", id).getJsonArray("attempts").toString())
                .contains("not yet");
    }

    @Test
    void anOutageOfAListSpendsNoAttemptsAndKeepsTheOrder() {
        String run = id("store");
        pack("typed-ordered", "Row", run, 20, i -> row("outage"));

        awaitWaiting("typed-ordered", "the store is down");
        SCRIPT.open(run);

        eventually(() -> assertThat(SCRIPT.effectsOfKey(run)).containsExactlyElementsOf(ids(run, 20)));
    }

    @Test
    void aBadBodyInAnOrderedListHoldsUpItsKeyWithoutARerun() {
        String run = id("ordered");
        pack("typed-ordered", "Row", run, 10, i -> i == 6 ? "[]" : OK);
        API.publish("typed-ordered", run + "-10", order(run), "Warren-Type", "Paid", "Warren-Key", run);

        JsonObject letter = API.awaitDeadLetter("typed-ordered", run + "-6");
        API.awaitState("typed-ordered", run + "-10", "parked");
        assertThat(SCRIPT.effectsOfKey(run)).containsExactlyElementsOf(ids(run, 6));
        API.post("/api/dead-letters/" + letter.getString("id") + "/discard", "").expect(200);

        eventually(() -> assertThat(SCRIPT.effectsOfKey(run))
                .containsExactlyElementsOf(ids(run, 11).stream()
                        .filter(id -> !id.equals(run + "-6"))
                        .toList()));
        assertThat(count("call", run)).isEqualTo(9);
    }

    private static void awaitWaiting(String queue, String reason) {
        eventually(() -> {
            JsonObject status = API.queue(queue);
            assertThat(status.getString("state")).isEqualTo("waiting");
            assertThat(status.getString("cause")).contains(reason);
        });
    }

    /** One pack, so that the messages arrive together. All have the key {@code run}. */
    private static void pack(String queue, String type, String run, int size, IntFunction<String> body) {
        String items = IntStream.range(0, size)
                .mapToObj(i -> "{\"id\":\"%s-%d\",\"key\":\"%s\",\"body\":%s}".formatted(run, i, run, body.apply(i)))
                .collect(Collectors.joining("\n"));
        API.post("/api/queues/" + queue + "/batches?pack=true", items, "Warren-Type", type)
                .expect(202);
    }

    private static List<String> ids(String run, int size) {
        return IntStream.range(0, size).mapToObj(i -> run + "-" + i).toList();
    }

    private static long count(String table, String run) {
        return DATABASE.number("select count(*) from " + table + " where starts_with(id, ?)", run);
    }

    /** From the first call to the last. */
    private static double callSeconds(String run) {
        return DATABASE.number(
                        "select coalesce(extract(epoch from max(at) - min(at)) * 1000, 0)::bigint from call where starts_with(id, ?)",
                        run)
                / 1000.0;
    }

    private static String order(String id) {
        return "{\"order\":\"" + id + "\"}";
    }

    private static String charge(String gate, boolean listed) {
        return "{\"gate\":\"" + gate + "\",\"listed\":" + listed + "}";
    }

    private static String row(String action) {
        return "{\"action\":\"" + action + "\"}";
    }
}
