package dev.warren.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExchangeRoutesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            direct,  order,       order,         true
            direct,  order.*,     order.paid,    false
            fanout,  other,       order,         true
            headers, '',          order,         true
            topic,   order.*,     order.paid,    true
            topic,   order.*,     order,         false
            topic,   order.*,     order.paid.eu, false
            topic,   order.#,     order,         true
            topic,   '#.eu',      order.paid.eu, true
            topic,   '#.paid.#.x', a.paid.b.c,   false
            topic,   '#',         '',            true
            topic,   *,           '',            false
            topic,   a.*.b,       a..b,          true
            topic,   ord*,        order,         false
            """)
    void aBindingMatchesAsInTheBroker(String type, String pattern, String key, boolean matches) {
        assertThat(ExchangeRoutes.mayMatch(type, pattern, key)).isEqualTo(matches);
    }
}
