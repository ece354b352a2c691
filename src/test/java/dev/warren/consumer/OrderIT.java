package dev.warren.consumer;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.TestBroker.persistent;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Order per key, through retries and dead letters, on a sharded queue. */
class OrderIT {
    private static final String QUEUE = "script-ordered";

    @Test
    void laterMessagesWaitBehindARetryAndShareTransactions() {
        String run = id("retry");
        List<String> keys =
                IntStream.range(0, 6).mapToObj(i -> run + "-key" + i).toList();
        send(
                "",
                IntStream.range(0, 300)
                        .mapToObj(i -> item(run + "-" + i, keys.get(i % 6), i % 37 == 5 ? failsOnAttempt() : "{}")));

        for (int k = 0; k < 6; k++) {
            List<String> expected = IntStream.iterate(k, i -> i < 300, i -> i + 6)
                    .mapToObj(i -> run + "-" + i)
                    .toList();
            String key = keys.get(k);
            until(() -> SCRIPT.effectsOfKey(key).size() >= expected.size());
            assertThat(SCRIPT.effectsOfKey(key)).isEqualTo(expected);
        }
        assertThat(DATABASE.number("select count(distinct tx) from effect where starts_with(id, ?)", run))
                .isLessThan(200);
    }

    @Test
    void aDeadLetterBlocksItsKeyAloneAndItsReplayReleasesTenThousandInOrder() {
        String key = id("blocked");
        API.publish(QUEUE, key + "-head", steps("permanent"), "Warren-Key", key);
        send("?pack=true", IntStream.range(0, 10_000).mapToObj(i -> item(key + "-" + i, key, "{}")));
        send("", IntStream.range(0, 20).mapToObj(i -> item("free-" + key + i, "free-" + key + i, "{}")));

        until(() -> DATABASE.number("select count(*) from effect where starts_with(id, ?)", "free-" + key) == 20);
        API.awaitState(QUEUE, key + "-9999", "parked");
        assertThat(SCRIPT.effectsOfKey(key)).isEmpty();

        API.post(
                "/api/dead-letters/" + API.awaitDeadLetter(QUEUE, key + "-head").getString("id") + "/replay", "{}");

        API.awaitState(QUEUE, key + "-9999", "processed");
        assertThat(SCRIPT.effectsOfKey(key))
                .isEqualTo(Stream.concat(
                                Stream.of(key + "-head"),
                                IntStream.range(0, 10_000).mapToObj(i -> key + "-" + i))
                        .toList());
    }

    @Test
    void otherKeysOfTheShardGoOnWhileOneIsRunning() {
        String slow = id("slow");
        List<String> others =
                IntStream.range(0, 12).mapToObj(i -> slow + "-other" + i).toList();
        API.publish(QUEUE, slow + 1, steps("gate"), "Warren-Key", slow);
        SCRIPT.awaitCalls(slow + 1, 1);

        API.publish(QUEUE, slow + 2, "{}", "Warren-Key", slow);
        send("", others.stream().map(key -> item(key, key, "{}")));

        others.forEach(SCRIPT::awaitEffect);
        assertThat(SCRIPT.effectsOfKey(slow)).isEmpty();
        SCRIPT.open(slow + 1);
        SCRIPT.awaitEffect(slow + 2);
        assertThat(SCRIPT.effectsOfKey(slow)).containsExactly(slow + 1, slow + 2);
    }

    @Test
    void discardingTheHeadReleasesTheRest() {
        String key = id("discard");
        send("", Stream.of(item(key + 1, key, steps("permanent")), item(key + 2, key, "{}"), item(key + 3, key, "{}")));
        API.awaitState(QUEUE, key + 3, "parked");

        API.post("/api/dead-letters/" + API.awaitDeadLetter(QUEUE, key + 1).getString("id") + "/discard", "");

        SCRIPT.awaitEffect(key + 3);
        assertThat(SCRIPT.effectsOfKey(key)).containsExactly(key + 2, key + 3);
    }

    @Test
    void theSqlHandlerKeepsOrderWhenItsTableRefusesOneOfAGroup() {
        String lines = IntStream.range(0, 40)
                .mapToObj(i -> "{\"id\":\"entry" + i + "\",\"body\":{\"account\":" + i % 2 + ",\"n\":" + i
                        + ",\"cents\":" + (i == 10 ? -1 : 1) + "}}")
                .collect(Collectors.joining("\n"));
        API.post("/api/queues/ledger/batches?pack=true", lines).expect(202);

        API.awaitState("ledger", "entry39", "processed");
        API.awaitState("ledger", "entry38", "parked");
        assertThat(DATABASE.column("select n from ledger where account = 0 order by seq"))
                .containsExactly(0, 2, 4, 6, 8);

        API.post(
                "/api/dead-letters/" + API.awaitDeadLetter("ledger", "entry10").getString("id") + "/replay",
                "{\"account\":0,\"n\":10,\"cents\":1}");

        API.awaitState("ledger", "entry38", "processed");
        assertThat(DATABASE.column("select n from ledger where account = 0 order by seq"))
                .isEqualTo(IntStream.range(0, 20).mapToObj(i -> 2 * i).toList());
    }

    /** Planning these takes longer than a small group. The driver keeps a statement from its fifth use on a connection. */
    @Test
    void theLookUpsBeforeAGroupKeepTheirPlans() {
        until(() -> {
            API.publish("ledger", id("plan"), "{\"account\":7,\"n\":0,\"cents\":1}");
            return DATABASE.number(
                            "select count(*) from ledger where kept like '%order_key = key%' and kept like '%log_timezone%'")
                    > 0;
        });
    }

    @Test
    void aPlainProducerKeepsItsOrderByTheQueuesNameOrTheShardExchange() {
        String byName = id("by-name");
        String direct = id("direct");
        BROKER.with(channel -> {
            channel.confirmSelect();
            for (int i = 10; i < 40; i++) {
                byte[] body = (i == 15 ? failsOnAttempt() : "{}").getBytes(UTF_8);
                channel.basicPublish(
                        "",
                        QUEUE,
                        persistent()
                                .messageId(byName + i)
                                .headers(Map.of("warren-key", byName.getBytes(UTF_8)))
                                .build(),
                        body);
                channel.basicPublish(
                        QUEUE + ".shards",
                        direct,
                        persistent().messageId(direct + i).build(),
                        body);
            }
            channel.waitForConfirmsOrDie(60_000); // or closing the channel may drop the last ones
            return null;
        });

        for (String key : List.of(byName, direct)) {
            SCRIPT.awaitEffect(key + 39);
            assertThat(SCRIPT.effectsOfKey(key))
                    .isEqualTo(IntStream.range(10, 40).mapToObj(i -> key + i).toList());
        }
        assertThat(SCRIPT.seen(byName + 15))
                .allSatisfy(seen -> assertThat(seen.getString("routingKey")).isEqualTo(QUEUE));
    }

    @Test
    void aMessageWithNoKeyIsRefusedOrIsADeadLetter() {
        String id = id("keyless");
        assertThat(API.post("/api/queues/" + QUEUE + "/messages", "{}").problem(400, "invalid"))
                .contains("no key", "warren-key");
        assertThat(API.post("/api/queues/" + QUEUE + "/messages", "{}", "Warren-Key", "k", "Warren-TTL", "1m")
                        .problem(400, "invalid"))
                .contains("TTL");

        BROKER.publish(QUEUE, id, "{}");

        assertThat(API.awaitDeadLetter(QUEUE, id).getString("error")).contains("no key");
    }

    @Test
    void aMessageWithNoIdHoldsUpItsKeyAndParkingIsNotHeldToTheRate() {
        BROKER.publish(
                "",
                "trickle",
                persistent().headers(Map.of("warren-key", "stuck")).build(),
                "not JSON".getBytes(UTF_8));
        API.post(
                        "/api/queues/trickle/batches",
                        IntStream.range(0, 300)
                                .mapToObj(i -> "{\"key\":\"" + (i < 299 ? "stuck" : "free")
                                        + "\",\"body\":{\"order_id\":" + i + "}}")
                                .collect(Collectors.joining("\n")))
                .expect(202);

        // The rate allows one message an hour, and this is it.
        API.awaitState("trickle", "299", "processed");
        API.awaitState("trickle", "298", "parked");
    }

    /** Fails whether it is in a group or alone, until that has been recorded. */
    private static String failsOnAttempt() {
        return steps("first-attempt");
    }

    private static String item(String id, String key, String body) {
        return "{\"id\":\"" + id + "\",\"key\":\"" + key + "\",\"body\":" + body + "}";
    }

    private static void send(String query, Stream<String> items) {
        API.post("/api/queues/" + QUEUE + "/batches" + query, items.collect(Collectors.joining("\n")))
                .expect(202);
    }
}
