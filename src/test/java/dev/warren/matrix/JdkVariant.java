package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import org.junit.jupiter.api.Test;

class JdkVariant {
    @Test
    void theNewestJdkWorks() throws Exception {
        try (TestBroker broker = new TestBroker();
                TestDatabase database = TestDatabase.create();
                Scenario scenario = new Scenario("jdk", broker, database)) {
            // Without the tests' own options, which would hide a class that this JDK's verifier rejects.
            scenario.server
                    .env("JAVA_HOME", Waiting.setting("WARREN_TEST_JAVA_HOME"))
                    .env("JVM_ARGS", "-XX:TieredStopAtLevel=1 -Xmx512m");

            assertThat(scenario.run()).startsWith("Java " + Waiting.setting("WARREN_TEST_JAVA_VERSION"));
        }
    }
}
