package dev.warren.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import org.junit.jupiter.api.Test;

/** A wrong setting stops start-up. */
class WrongSettingIT {
    @Test
    void theServerEndsWithOneReadableMessage() {
        try (TestBroker broker = new TestBroker();
                TestDatabase database = TestDatabase.create();
                WarrenServer server = new WarrenServer("wrong-setting", broker, database)) {
            server.settings("warren.queue.orders.handler=none\nwarren.queue.orders.prefetch=0\n")
                    .launch();

            assertThat(server.awaitExit()).isEqualTo(78);
            assertThat(server.console().lines().filter(line -> line.contains("[ERROR")))
                    .singleElement()
                    .asString()
                    .endsWith(
                            "Warren cannot start. warren.queue.orders.prefetch is \"0\". It must be a whole number from 1 to 65535.");
            assertThat(server.console() + server.log()).doesNotContain("\tat ", database.password());
        }
    }
}
