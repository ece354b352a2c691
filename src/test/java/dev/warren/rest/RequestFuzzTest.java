package dev.warren.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.OutboundMessage;
import dev.warren.operations.Parameters;
import dev.warren.operations.Problem;
import dev.warren.testing.Fuzz;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestFuzzTest {
    @Test
    void aBatch() {
        Fuzz.of(
                        "[{\"id\": \"a\", \"body\": {\"n\": 1.50}}, {\"key\": 7, \"body\": [null]}]",
                        "{\"id\": 1e3, \"body\": \"\\u00e9\"}\r\n{\"body\": {}}\n")
                .refusedWith(Problem.class)
                .bytes(batch -> assertThat(BatchReader.parse(batch, 1 << 20)).isNotEmpty());
    }

    @Test
    void aHeaderOfAPublish() {
        Fuzz.of(
                        "Idempotency-Key:\"a\\\"b\"",
                        "Warren-Key:%\"Zo%c3%ab\"",
                        "Warren-Header-Tenant:é",
                        "Warren-Priority:255",
                        "Warren-TTL:PT1.5S",
                        "Warren-Delay:5m",
                        "Warren-Deliver-At:2030-01-31T09:00:00Z",
                        "Prefer:a, wait=\"10\"; b")
                .refusedWith(Problem.class)
                .bytes(line -> {
                    String[] parts = new String(line, ISO_8859_1).split(":", 2);
                    HttpServletRequest request = requestWith(parts[0], parts[parts.length - 1]);
                    var unused = new PublishHeaders(request).forSingle().apply(OutboundMessage.toQueue("q", ""));
                    assertThat(PreferWait.seconds(request)).isBetween(0, PreferWait.MAX_SECONDS);
                });
    }

    @Test
    void aQuery() {
        Fuzz.of(
                        "queue=a+%C3%A9&reason=expired&group=00000000000000ff&since=2030-01-31T09:00:00%2B01:00&limit=10&span=15m")
                .refusedWith(Problem.class)
                .bytes(query -> read(Parameters.ofQuery(new String(query, ISO_8859_1))));
    }

    @Test
    void theBodyOfABulkRequest() {
        Fuzz.of("{\"queue\": \"a\", \"text\": \"\\u00e9\", \"limit\": 10, \"dryRun\": true}")
                .refusedWith(Problem.class)
                .bytes(body -> read(Parameters.ofJson(body)));
    }

    private static void read(Parameters given) {
        given.filter();
        given.page(100);
        given.span();
        given.flag("dryRun");
    }

    private static HttpServletRequest requestWith(String name, String value) {
        return (HttpServletRequest) Proxy.newProxyInstance(
                RequestFuzzTest.class.getClassLoader(),
                new Class<?>[] {HttpServletRequest.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getHeaderNames" -> Collections.enumeration(List.of(name));
                    case "getHeaders" -> Collections.enumeration(List.of(value));
                    default -> name.equalsIgnoreCase((String) arguments[0]) ? value : null;
                });
    }
}
