package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.OutboundMessage;
import dev.warren.handler.HandlerFixtures;
import dev.warren.operations.Problem;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Liberty clears a request's headers when it closes the connection at a stop, even while the request is being served. */
class RequestBodiesTest {
    private final RequestBodies bodies = new RequestBodies(HandlerFixtures.settings(Map.of()));
    private final Map<String, String> headers =
            new HashMap<>(Map.of("Host", "localhost", "Idempotency-Key", "7", "Content-Encoding", "gzip"));
    private final HttpServletRequest request = (HttpServletRequest) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {HttpServletRequest.class},
            (proxy, method, arguments) -> switch (method.getName()) {
                case "getHeaderNames" -> Collections.enumeration(headers.keySet());
                case "getHeader" -> headers.get(arguments[0]);
                case "getHeaders" -> Collections.enumeration(List.of(headers.get(arguments[0])));
                case "getContentLengthLong" -> -1L;
                case "getInputStream" -> new EmptyBody();
                default -> throw new UnsupportedOperationException(method.getName());
            });

    @Test
    void anEmptyBodyIsPassedOn() {
        String text = bodies.readMessage(request, body -> new String(body, UTF_8));

        assertThat(text).isEmpty();
    }

    @Test
    void aClearedRequestIsNotTakenForAnEmptyMessage() {
        headers.clear();

        assertThatThrownBy(() -> bodies.readMessage(request, body -> body))
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.status()).isEqualTo(503));
    }

    @Test
    void aRequestThatIsClearedAfterItsBodyWasReadKeepsItsHeaders() {
        UnaryOperator<OutboundMessage> given = new PublishHeaders(request).forSingle();

        OutboundMessage message = bodies.readMessage(request, body -> {
            headers.clear();
            return given.apply(OutboundMessage.toQueue("orders", body));
        });

        assertThat(message.id()).isEqualTo("7");
        assertThat(message.contentEncoding()).isEqualTo("gzip");
    }

    private static final class EmptyBody extends ServletInputStream {
        @Override
        public int read() {
            return -1;
        }

        @Override
        public boolean isFinished() {
            return true;
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
            throw new UnsupportedOperationException();
        }
    }
}
