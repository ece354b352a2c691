package dev.warren.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String CLEAN =
            "warren.queue.заказы.handler=none\nwarren.queue.заказы.retry=1s,2m\nwarren.queue.заказы.type=classic\n";

    @TempDir
    Path folder;

    @Test
    void defaultsAreTheSafeOnes() {
        QueueSettings queue = QueueSettings.of("orders", Map.of());

        assertThat(queue.retry().stream().map(Durations::format))
                .containsExactly("0s", "5s", "30s", "2m", "10m", "1h", "6h", "18h");
        assertThat(queue.shape().classic()).isFalse();
        assertThat(List.of(queue.workers(), queue.prefetch(false))).containsExactly(4, 20);
        assertThat(queue.prefetch(true)).isGreaterThanOrEqualTo(250);
        QueueSettings mail = QueueSettings.of("mail", Map.of("handler", "Email"));
        assertThat(mail.retry().get(0)).hasSeconds(5);
        assertThat(mail.prefetch(false)).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prefetch=0                   | prefetch is "0". It must be a whole number from 1
            workers=four                 | workers is "four"
            workers=99999999999999999999 | from 1 to 1000
            retry=5s,soon                | retry is "5s,soon"
            retry=,                      | retry is ","
            timeout=0s                   | not zero
            timeout=30                   | such as 500ms
            rate=10                      | such as 10/s
            declare=yes                  | one of true, false
            id=order_id                  | JSON Pointer
            bindings=shop                | exchange:pattern
            bindings=warren.dead:#       | no warren. exchange
            name=warren.mine             | not begin with warren.
            priorities=6                 | from 2 to 5
            type=quorum;priorities=3     | classic, or left out
            shards=2;declare=false       | true with shards
            shards=2;auto-delete=true    | delete shards one by one
            shards=2;handler=none        | 1 with handler=none
            ordered=true;ttl=1m          | overtake
            ordered=true;priorities=2    | overtake
            ordered=true;declare=false   | single active consumer
            """)
    void aWrongValueNamesItsKeyAndWhatIsAllowed(String given, String message) {
        Map<String, String> keys = QueueDefaultsTest.pairs("", given);

        assertThatThrownBy(() -> QueueSettings.of("q", keys))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("warren.queue.q.", message);
    }

    @Test
    void aFileAsPeopleSaveItReadsLikeACleanOne() {
        QueueSettings clean = read(CLEAN.getBytes(UTF_8)).queues().get(0);
        String messy = "\uFEFF"
                + CLEAN.replace("=", " = ")
                        .replace("1s,2m", "1 S , PT2M ,")
                        .replace("classic", "Classic")
                        .replace("\n", " \t\r\n\r\n");

        QueueSettings queue = read(messy.getBytes(UTF_8)).queues().get(0);

        assertThat(queue).usingRecursiveComparison().ignoringFields("keys").isEqualTo(clean);
        assertThat(queue.name()).isEqualTo("заказы");
    }

    @Test
    void aFileThatIsAmbiguousSaysWhy() {
        assertThatThrownBy(() -> read(CLEAN.getBytes(StandardCharsets.UTF_16)))
                .hasMessageContaining("save it as UTF-8");
        assertThatThrownBy(() -> read((CLEAN + "warren.queue.заказы.retry=none").getBytes(UTF_8)))
                .hasMessageContaining("sets warren.queue.заказы.retry twice");
        assertThatThrownBy(() -> read((CLEAN + "warren.queue.заказы.retries=3").getBytes(UTF_8)))
                .hasMessageContainingAll("unknown key warren.queue.заказы.retries", "retry, workers");
        assertThatThrownBy(() -> read((CLEAN + "warren.inbox.retension=1d").getBytes(UTF_8)))
                .hasMessageContainingAll("retension", "inbox.retention");
        assertThatThrownBy(() -> read((CLEAN + "warren.queue.b.name=заказы").getBytes(UTF_8)))
                .hasMessageContaining("both name the queue");
        assertThatThrownBy(() -> new SettingsFile(folder.resolve("absent").toString()).file())
                .hasMessageContaining("does not exist");
    }

    @Test
    void brokerAddressesAreReadAsPeopleMeanThem() {
        assertThat(BrokerUri.parse(" amqp://host/ ")).contains(new BrokerUri(false, "host", 5672, null, "", "/"));
        assertThat(BrokerUri.parse("AMQPS://me:p%40s+s:x@host/a%252Fb"))
                .contains(new BrokerUri(true, "host", 5671, "me", "p@s+s:x", "a%2Fb"));
        assertThat(BrokerUri.parse("amqp://me:p%2Fw@shop_rabbit_1:5673/v"))
                .contains(new BrokerUri(false, "shop_rabbit_1", 5673, "me", "p/w", "v"));
        assertThat(BrokerUri.parse("amqp://[::1]")).contains(new BrokerUri(false, "[::1]", 5672, null, "", "/"));
        assertThat(BrokerUri.parse("amqp://me:@host:1/%2F")).contains(new BrokerUri(false, "host", 1, "me", "", "/"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amqp://me:p%40s+s%20@rabbit_1/shop | http://me:p%40s%2Bs%20@rabbit_1:15672
            amqps://me:pw@[::1]:5671           | https://me:pw@[::1]:15671
            amqps://me:pw@host:5672            |
            amqp://me:pw@host:5673             |
            amqp://host                        |
            """)
    void theManagementApiIsGuessedOnlyForAStockNodeAndNeverWithLessTls(String broker, URI api) {
        assertThat(BrokerUri.parse(broker).orElseThrow().usualManagement()).isEqualTo(Optional.ofNullable(api));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqps://me:s3cret@my_host",
                "amqp://me:12/s3cret@host",
                "amqp://me:s3cret@x@host",
                "amqp://me:s3cret@host:65536",
                "amqp://me:s3cret%@host",
                "http://me:s3cret@host",
                "amqp://me:s3cret@a/x,amqp://me:s3cret@b/y",
                "amqp://me:s3cret@a?verify=none"
            })
    void aWrongBrokerAddressIsRefusedWithoutItsPassword(String uri) {
        assertThatThrownBy(() -> Settings.read(List.of(), Map.of("warren.broker.uri", uri)::get, Set.of()))
                .hasMessageContaining("WARREN_BROKER_URI")
                .hasMessageNotContaining("s3cret");
    }

    @Property(seed = "1")
    void aDurationReadsBackInEitherForm(@ForAll @LongRange(max = 315_360_000_000L) long millis) {
        Duration duration = Duration.ofMillis(millis);

        assertThat(Durations.parse(Durations.format(duration))).contains(duration);
        assertThat(Durations.parse(duration.toString())).contains(duration);
    }

    @Property(seed = "2")
    void anyValueIsTakenOrRefusedByName(@ForAll String value, @ForAll Random random) {
        String key = QueueSettings.KEYS.get(random.nextInt(QueueSettings.KEYS.size()));
        try {
            QueueSettings queue = QueueSettings.of("q", Map.of(key, value));
            assertThat(QueueSettings.of("q", queue.given()))
                    .usingRecursiveComparison()
                    .ignoringFields("keys")
                    .isEqualTo(queue);
        } catch (SettingException refused) {
            assertThat(refused).hasMessageContaining("warren.queue.q." + key);
        }
    }

    private Settings read(byte[] bytes) {
        return new Sources(folder).settingsFile(bytes).read();
    }
}
