package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BrokerPermissionsVariant {
    private static final Pattern COMMAND =
            Pattern.compile("set_permissions --vhost shop warren[\\s\\\\]+'(.+?)'[\\s\\\\]+'(.+?)'[\\s\\\\]+'(.+?)'");

    @Test
    void theManualsPermissionsAreEnough() throws Exception {
        Matcher manual = COMMAND.matcher(Files.readString(Path.of("docs/deploy.md")));
        assertThat(manual.find()).isTrue();
        String user = "least-" + UUID.randomUUID();
        try (TestBroker broker = new TestBroker();
                TestDatabase database = TestDatabase.create();
                Scenario scenario = new Scenario("broker-permissions", broker, database)) {
            broker.manage("PUT", "users/" + user, "{\"password\": \"%s\", \"tags\": \"\"}".formatted(user));
            broker.manage(
                    "PUT",
                    "permissions/" + broker.virtualHost() + "/" + user,
                    "{\"configure\": \"%s\", \"write\": \"%s\", \"read\": \"%s\"}"
                            .formatted(manual.group(1), manual.group(2), manual.group(3))
                            .replace("\\", "\\\\"));
            scenario.server.env(
                    "WARREN_BROKER_URI", broker.uri().replaceFirst("//.*@", "//" + user + ":" + user + "@"));

            scenario.run();

            assertThat(scenario.server.console()).doesNotContain("ACCESS_REFUSED");
            assertThat(scenario.server
                            .api()
                            .post("/api/exchanges/events/messages?routingKey=order.placed", "{}")
                            .text())
                    .as("a publish to an exchange that it may only read")
                    .contains("ACCESS_REFUSED");
        }
    }
}
