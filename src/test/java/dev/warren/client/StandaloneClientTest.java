package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.binding.Models;
import dev.warren.testing.WebhookServer;
import jakarta.ws.rs.ProcessingException;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.eclipse.microprofile.rest.client.RestClientBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@link WarrenClient} on RESTEasy with no server around it, as in a plain {@code main}. */
class StandaloneClientTest {
    private final WebhookServer server = new WebhookServer();
    private final WarrenClient client = RestClientBuilder.newBuilder()
            .baseUri(URI.create("http://127.0.0.1:" + server.port() + "/hook"))
            .build(WarrenClient.class);

    @AfterEach
    void close() throws IOException {
        ((Closeable) client).close();
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "404, unroutable, NotSentException",
        "401, unauthorized, NotSentException",
        "504, unconfirmed, UnconfirmedException"
    })
    void aRefusalHasItsStatusAndProblem(int status, String problem, String exception) {
        String refusal = "{\"type\":\"urn:warren:problem:" + problem + "\",\"detail\":\"why\"}";

        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> client.publish("orders", "x"),
                () -> client.publishBatch("orders", "b", List.of(BatchItem.of(1)), false))) {
            answer(status, refusal);
            assertThatThrownBy(call)
                    .extracting("class.simpleName", "status", "problem")
                    .containsExactly(exception, status, problem);
        }
        answer(status, refusal);
        assertThatThrownBy(client::queues).isInstanceOf(WarrenException.class).hasMessage("why");
    }

    @Test
    void bytesAreSentWithTheWildcardForNoContentType() {
        answer(202, "{\"id\":\"1\"}");

        assertThat(client.publish("orders", new byte[] {1})).isEqualTo("1");
        assertThat(server.calls().get(0).body()).containsExactly(1);
        assertThat(server.calls().get(0).header("Content-Type")).isEqualTo("*/*");
    }

    @Test
    void aBodyThatWouldBeLostIsNotSent() {
        assertThatThrownBy(() -> client.publishBatch("orders", "b", List.of(BatchItem.of(new Models.Private())), false))
                .isInstanceOf(NotSentException.class)
                .hasMessageContaining("the field [0].body is a");
        assertThat(server.calls()).isEmpty();
    }

    @Test
    void anotherServersAnswerIsNotTakenForZeros() {
        answer(200, "{\"due\":2}");
        assertThat(client.retryNow("orders").due()).isEqualTo(2);

        answer(200, "{\"status\":\"ok\"}");
        assertThatThrownBy(() -> client.retryNow("orders"))
                .isInstanceOf(ProcessingException.class)
                .hasMessageContaining("The answer is not Warren's");
    }

    private void answer(int status, String json) {
        server.answer(exchange -> {
            byte[] body = json.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        });
    }
}
