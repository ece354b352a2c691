package dev.warren.faults;

import static dev.warren.faults.FaultEnvironment.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.BrokerUri;
import dev.warren.testing.*;
import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Each test starts with a healthy {@link FaultEnvironment}, and must leave no secret and no message body in any log. */
abstract class FaultTestBase {
    @BeforeEach
    void awaitHealth() {
        awaitRunning("script");
    }

    @AfterEach
    void searchLogs() throws IOException {
        restoreLinks();
        List<String> secrets = List.of(
                PRIVATE_TEXT,
                SMTP_PASSWORD,
                DATABASE.password(),
                BrokerUri.parse(BROKER.uri()).orElseThrow().password(),
                Api.PASSWORD.substring(0, Api.PASSWORD.indexOf('ä')));
        assertThat(SERVER.console().lines().filter(line -> secrets.stream().anyMatch(line::contains)))
                .isEmpty();
        try (Stream<Path> files = Files.walk(SERVER.directory().resolve("logs"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readAllLines(file, ISO_8859_1).stream()
                                .filter(line -> secrets.stream().anyMatch(line::contains)))
                        .as(file.toString())
                        .isEmpty();
            }
        }
    }

    /** Publishes that many messages with this body, as another producer would, and returns their ids. */
    static List<String> publish(String queue, int count, String body) {
        List<String> ids =
                IntStream.range(0, count).mapToObj(i -> Script.id(queue)).toList();
        ids.forEach(id -> BROKER.publish(queue, id, body));
        return ids;
    }

    /** Publishes a message whose handler stops at its gate, and waits until it is there. */
    static String publishUpToGate(String queue) {
        String id = publish(queue, 1, Script.steps("gate")).get(0);
        SCRIPT.awaitCalls(id, 1);
        return id;
    }

    /** Has Warren start on a queue only when the whole backlog is there. */
    static void whilePaused(String queue, Runnable fill) {
        API.post("/api/queues/" + queue + "/pause", "").expect(200);
        Waiting.until(() -> BROKER.consumers(queue) == 0);
        fill.run();
        API.post("/api/queues/" + queue + "/resume", "").expect(200);
    }
}
