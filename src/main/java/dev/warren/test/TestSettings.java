package dev.warren.test;

import dev.warren.config.Settings;
import java.util.HashMap;
import java.util.Map;

/** The application's settings, from MicroProfile Config, under those that a test gives. */
record TestSettings(Map<String, String> given) {
    static final TestSettings DEFAULT = new TestSettings(Map.of());

    /** For unit tests. The settings require a broker, and nothing connects to it. */
    static final TestSettings OFFLINE = DEFAULT.with("warren.broker.uri", "amqp://unused.invalid");

    TestSettings with(String key, String value) {
        Map<String, String> more = new HashMap<>(given);
        more.put(key, value);
        return new TestSettings(more);
    }

    Settings read() {
        return Settings.with(given);
    }
}
