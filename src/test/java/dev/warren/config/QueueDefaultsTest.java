package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueDefaultsTest {
    /** What is given is also what other instances read from the database, where there are no defaults. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workers=8;retry=1s        | timeout=5s     | workers=8;retry=1s;timeout=5s
            workers=8                 | workers=2      | workers=2
            rate=1/s;workers=8        | rate=          | workers=8
            workers=8;ttl=1h          | ordered=true   | workers=8;ordered=true
            workers=8;ordered=true    | timeout=5s     | workers=8;ordered=true;timeout=5s
            workers=8;ordered=true    | ordered=false  | workers=8;ordered=false
            priorities=3;lazy=true    | type=quorum    | type=quorum
            type=quorum               | priorities=3   | priorities=3
            type=classic              | lazy=false     | type=classic;lazy=false
            shards=4                  | handler=none   | handler=none
            shards=4                  | declare=false  | declare=false
            shards=4                  | expires=1h     | expires=1h
            expires=1h                | shards=4       | shards=4
            ttl=1h;shards=4;type=quorum | handler=dead-letters | handler=dead-letters
            ordered=true              | handler=dead-letters | handler=dead-letters
            handler=sql               | workers=2      | handler=sql;workers=2
            """)
    void aQueueTakesTheDefaultsThatFitIt(String defaults, String own, String given) {
        assertThat(read(defaults, own).queues().get(0).given()).isEqualTo(pairs("", given));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workers=many        | workers=2  | warren.queue-defaults.workers is "many"
            wrokers=2           | workers=2  | unknown key warren.queue-defaults.wrokers
            name=orders         | workers=2  | unknown key warren.queue-defaults.name
            ordered=true        | ttl=1h     | warren.queue-defaults.ordered is "true"
            ordered=true;ttl=1h | workers=1  | warren.queue-defaults.ordered is "true"
            handler=dead-letters | ttl=1h    | warren.queue.q.ttl is "1h"
            handler=dead-letters | origin=q  | warren.queue.q.origin is "q"
            declare=false       | shards=2   | warren.queue-defaults.declare is "false"
            """)
    void aWrongDefaultIsRefusedByItsOwnName(String defaults, String own, String message) {
        assertThatThrownBy(() -> read(defaults, own)).hasMessageContaining(message);
    }

    @Test
    void aHandlerFindsItsOwnKeysAmongTheDefaults() {
        SettingsSection keys =
                read("handler=sql;sql=select 1", "workers=2").queues().get(0).keys();

        assertThat(keys.text("sql")).contains("select 1");
    }

    @Test
    void aJavaHandlersQueueTakesEveryDefaultButTheHandler() {
        Settings settings = read("handler=sql;workers=8", "name=orders");

        assertThat(settings.javaQueue("orders").given()).isEqualTo(pairs("", "name=orders;workers=8"));
        assertThat(settings.javaQueue("q").name()).isEqualTo("orders");
        assertThat(settings.javaQueue("unlisted").given()).isEqualTo(pairs("", "workers=8"));
    }

    private static Settings read(String defaults, String own) {
        Map<String, String> all = new HashMap<>(Map.of("warren.broker.uri", "amqp://host"));
        all.putAll(pairs("warren.queue-defaults.", defaults));
        all.putAll(pairs("warren.queue.q.", own));
        Settings settings = Settings.read(all.keySet(), all::get, all.keySet());
        settings.refuseUnknownKeys(List.of(), Map.of("sql", List.of("sql")));
        return settings;
    }

    static Map<String, String> pairs(String prefix, String text) {
        return Stream.of(text.split(";"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> prefix + pair[0], pair -> pair[1]));
    }
}
