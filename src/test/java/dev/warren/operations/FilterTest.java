package dev.warren.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.store.Reason;
import java.time.Instant;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FilterTest {
    @Property(seed = "7", tries = 2_000)
    void aValueNarrowsTheFilterOrIsRefused(@ForAll @IntRange(max = 5) int which, @ForAll String value) {
        String name = Filter.NAMES.get(which);
        Filter filter;
        try {
            filter = Filter.parse(Map.of(name, value));
        } catch (OperationException.Invalid refused) {
            assertThat(refused).hasMessageContaining(name);
            return;
        }
        assertThat(filter.given()).containsOnlyKeys(name);
        assertThat(Filter.parse(filter.given())).isEqualTo(filter);
    }

    @Test
    void letterCaseAndStraySpacesDoNotMatter() {
        assertThat(Filter.parse(
                        Map.of("reason", " Delivery-Limit ", "since", "2030-01-31 10:00:00+01:00", "queue", "q ")))
                .isEqualTo(new Filter(
                        "q", Reason.DELIVERY_LIMIT, null, Instant.parse("2030-01-31T09:00:00Z"), null, null));
    }
}
