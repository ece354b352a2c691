package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.Destinations;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.Reason;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ParametersTest {
    @Property(seed = "7", tries = 2_000)
    void aValueNarrowsTheFilterOrIsRefused(@ForAll @IntRange(max = 5) int which, @ForAll String value) {
        String name = Parameters.FILTER.split(" ", -1)[which];
        DeadLetterFilter filter;
        try {
            filter = parse(Map.of(name, value));
        } catch (Problem refused) {
            assertThat(refused).hasMessageContaining(name);
            assertThat(refused.status()).isEqualTo(400);
            return;
        }
        assertThat(filter.given()).containsOnlyKeys(name);
        assertThat(parse(filter.given())).isEqualTo(filter);
    }

    @Test
    void letterCaseAndStraySpacesDoNotMatter() {
        assertThat(parse(Map.of("reason", " Delivery-Limit ", "since", "2030-01-31 10:00:00+01:00", "queue", "q ")))
                .isEqualTo(new DeadLetterFilter(
                        "q",
                        Reason.DELIVERY_LIMIT,
                        null,
                        Instant.parse("2030-01-31T09:00:00Z"),
                        null,
                        null,
                        null,
                        null,
                        Destinations.ALL));
    }

    @Property(seed = "8")
    void anyTextSurvivesAQuery(@ForAll String value) {
        assertThat(Parameters.ofQuery("&id=" + URLEncoder.encode(value, UTF_8) + "&")
                        .raw("id"))
                .isEqualTo(new String(value.getBytes(UTF_8), UTF_8));
    }

    @Property(seed = "9")
    void damagedJsonIsReadOrRefused(@ForAll Random random) {
        byte[] json = "{\"queue\": \"a\", \"limit\": 10, \"dryRun\": true}".getBytes(UTF_8);
        json[random.nextInt(json.length)] = (byte) random.nextInt();
        try {
            assertThat(Parameters.ofJson(Arrays.copyOf(json, json.length - random.nextInt(3)))
                            .toMap())
                    .hasSize(3);
        } catch (Problem refused) {
            assertThat(refused.status()).isEqualTo(400);
        }
    }

    private static DeadLetterFilter parse(Map<String, String> given) {
        return Parameters.of(given).filter();
    }
}
