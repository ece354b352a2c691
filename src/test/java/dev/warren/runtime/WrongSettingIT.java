package dev.warren.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wrong setting stops start-up. */
class WrongSettingIT {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prefetch=0 | warren.queue.orders.prefetch is "0". It must be a whole number from 1 to 65535.
            """)
    void theServerEndsWithOneReadableMessage(String setting, String message) {
        try (TestBroker broker = new TestBroker();
                TestDatabase database = TestDatabase.create();
                WarrenServer server = new WarrenServer("wrong-setting", broker, database)) {
            server.settings("""
                            warren.queue.orders.handler=sql
                            warren.queue.orders.sql=insert into orders values (:id)
                            warren.queue.orders.""" + setting).launch();

            assertThat(server.awaitExit()).isEqualTo(78);
            assertThat(server.console().lines().filter(line -> line.contains("[ERROR")))
                    .singleElement()
                    .asString()
                    .endsWith("Warren cannot start. " + message);
            assertThat(server.console() + server.log()).doesNotContain("\tat ", database.password());
        }
    }
}
