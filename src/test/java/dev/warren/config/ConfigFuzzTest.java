package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Fuzz;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfigFuzzTest {
    @Test
    void aDuration() {
        Fuzz.of("500ms", " 30 S", "3650d", "P1DT2H3M4.5S")
                .including("İ".repeat(30_000))
                .text(text -> Durations.parse(text)
                        .ifPresent(duration -> assertThat(duration).isBetween(Duration.ZERO, Durations.MAX)));
    }

    @Test
    void aTime() {
        Fuzz.of("2030-01-31T09:00:00.5+01:00", "2030-01-31 09:00 UTC").text(Times::parse);
    }

    @Test
    void aBrokerUri() {
        Fuzz.of("amqp://user:p%40ss@my_host:5672/%2Fshop", "amqps://[::1]").text(BrokerUri::parse);
    }

    @Test
    void aPropertiesFile() {
        Fuzz.of("""
                # A comment
                warren.queue.q.sql = insert into t \\
                    values (:a, E'\\\\n', $x$ $x$, 'b') /* c */
                warren.queue.q.bindings: shop:order.#, \\
                    shop:\\u00e9
                warren.smtp.password=a\\#b \\
                    c\\u00e9
                """)
                .including("warren.a=b # c \\\n\\u12")
                // Properties takes a buffer of 16 KiB for each entry.
                .allocating(40_000)
                .refusedWith(SettingException.class)
                .text(text -> PropertiesSyntax.read("file", text, line -> true));
    }

    @Test
    void theValueOfAQueuesKey() {
        Fuzz.of(
                        "bindings=shop:order.*, \"a:b\":\"c,d\"",
                        "retry=0s, 5s,PT1H",
                        "rate=10/s",
                        "id=/a~1b/0",
                        "key=header: k",
                        "shards=8")
                .including("retry=1" + " ".repeat(60_000) + "s", "bindings=a" + " ".repeat(60_000) + "b")
                .refusedWith(SettingException.class)
                .text(line -> {
                    String[] parts = line.split("=", 2);
                    Map<String, String> keys = Map.of("warren.queue.q." + parts[0], parts[parts.length - 1]);
                    QueueSettings.configured("q", new SettingsSection("warren.queue.q.", keys::get));
                });
    }
}
