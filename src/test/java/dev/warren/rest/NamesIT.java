package dev.warren.rest;

import static dev.warren.testing.Api.encode;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and ids with the characters that mean something in a URL. */
class NamesIT {
    @ParameterizedTest
    @ValueSource(strings = {"shop/orders", "50%;a?b#c d+e&f=g", "a\\b/../ж.%2F"})
    void everyRouteOfAQueueTakesItsNameInThePath(String queue) {
        callEveryRoute(queue, (route, query) -> "/api/queues/" + encode(queue) + route + "?" + query);
    }

    @Test
    void aNameThatNoPathCanHoldGoesInTheQuery() {
        String queue = ";a/../../../b";
        callEveryRoute(queue, (route, query) -> "/api/queues/-" + route + "?name=" + encode(queue) + "&" + query);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop/events", "50%;a?b#c d+e", "a\\ж", "..", "-"})
    void anExchangeAndARoutingKeyMayHoldAnyCharacter(String name) {
        String queue = BROKER.with(channel -> {
            channel.exchangeDeclare(name, "direct", false, true, null);
            String declared = channel.queueDeclare().getQueue();
            channel.queueBind(declared, name, name);
            return declared;
        });
        String key = "/messages?routingKey=" + encode(name);
        for (String path :
                List.of(encode(name) + key, "-" + key + "&name=" + encode(name).replace("%20", "+"))) {
            API.post("/api/exchanges/" + path, "{}").expect(202);
            assertThat(BROKER.take(queue).getEnvelope().getExchange()).isEqualTo(name);
        }
        BROKER.with(channel -> channel.queueDelete(queue));
    }

    @Test
    void aSemicolonThatIsNotEncodedIsPartOfTheName() {
        assertThat(API.get("/api/queues/raw;eu").problem(404, "not-found")).contains("raw;eu");
        API.post("/api/queues/raw;eu/messages", "{}").problem(404, "unroutable");
    }

    @Test
    void aQueryThatIsNotUtf8IsRefused() {
        assertThat(API.post("/api/exchanges/events/messages?routingKey=raw.caf%E9", "{}")
                        .problem(400, "invalid"))
                .contains("UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/assets/..%2FWEB-INF/web.xml",
                "/assets/..%5CWEB-INF/web.xml",
                "/assets/%2E%2E/WEB-INF/web.xml",
                "/assets/..%2Fapi/queues",
                "/health/..%2Fmetrics"
            })
    void anEncodedPathOpensNothingThatIsProtected(String path) {
        assertThat(API.as(null).get(path).status()).isIn(400, 401, 403, 404);
    }

    /** The queue's name serves as the message id too. */
    private static void callEveryRoute(String queue, BiFunction<String, String, String> path) {
        String id = "id=" + encode(queue);
        String header = "%\"" + encode(queue) + "\"";
        assertThat(API.get(path.apply("", "")).expect(200).json().getString("name"))
                .isEqualTo(queue);
        for (String action : List.of("/pause", "/resume", "/retry-now")) {
            API.post(path.apply(action, ""), "").expect(200);
        }
        API.get(path.apply("/samples", "span=1m")).expect(200);
        API.get(path.apply("/blocked-keys", "")).expect(200);
        assertThat(Rows.audited("queue=" + encode(queue))).contains("admin pause");

        API.post(path.apply("/messages", ""), "{}", "Idempotency-Key", header, "Warren-Delay", "1h")
                .expect(202);
        assertThat(Rows.each(API.get("/api/pending?queue=" + encode(queue)).items(), "messageId"))
                .containsExactly(queue);
        API.delete(path.apply("/messages", id)).expect(200);

        API.post(path.apply("/messages", ""), "not JSON", "Idempotency-Key", header)
                .expect(202);
        API.post(path.apply("/batches", ""), "{\"body\": {}}").expect(202);
        String letter = API.awaitDeadLetter(queue, queue).getString("id");
        Api.Answer status = API.get(path.apply("/messages", id)).expect(200);
        assertThat(status.json().getString("deadLetterId")).isEqualTo(letter);
    }
}
