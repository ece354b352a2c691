package dev.warren.handler.sql;

import dev.warren.message.UnreadableMessage;
import dev.warren.testing.Fuzz;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlFuzzTest {
    @Test
    void aStatement() {
        Fuzz.of(
                        "insert into t (a, \"b\") values (:a::numeric(10,2), case when :\"b-c\" then E'\\'' else $x$:no$x$ end) /* /* */ */;",
                        "update t set (a, b) = (:a, coalesce(:b, 1)), c = tags[1:n] -- note\n where d ? array(select jsonb_array_elements_text(:d))",
                        "with x as (select :a) merge into t using x on true when not matched then insert values (:b + 1)")
                .including(
                        "update a" + "\u0301".repeat(60_000),
                        "select " + "(".repeat(50_000),
                        IntStream.range(0, 40)
                                .mapToObj(n -> "a%d + a%1$d as a%d".formatted(n, n + 1))
                                .collect(Collectors.joining(", ", "with x as (select ", ") insert into t select a40")))
                .refusedWith(IllegalArgumentException.class)
                .text(sql -> NamedStatement.parse(sql).assignments().all());
    }

    @Test
    void theFieldsOfABody() {
        FieldReader reader = new FieldReader(List.of("a", "order_id"), Set.of("a"));

        Fuzz.of("{\"a\": {\"b\": [1.5e3, null, \"\\u00e9\"]}, \"other\": [{}], \"order_id\": 7}")
                .including("{\"a" + "\u0301\u0316".repeat(100_000) + "\": 1}")
                .refusedWith(UnreadableMessage.class)
                .text(reader::read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interval    |   | P1Y2M3W4DT5H6M7.5S                      | 1 year 2.5 days, 01:30:00.5 ago
            timestamptz |   | 2026-03-01T10:30:00.5+01:00[Europe/Rome] | Sun, 1 Mar 2026 9:30 pm Europe/Rome
            timetz      |   | 10:30:00Z                               | 24:00 GMT+1
            int8        |   | -12                                     | 1.0e3
            numeric     |   | 1.50                                    | 1e-3
            float4      |   | 0.1                                     | -1e10
            money       |   | 1.5                                     | 0e0
            int4        | A | {{1,"2"},{null,\\3}}                    | {}
            numeric     | A | {1e3, 0.5}                              | {"1"}
            date        | R | ["2026-03-01",20260401)                 | empty
            """)
    void aValue(String name, Character container, String one, String other) {
        SqlType scalar = SqlType.of(name, 'U', name, null);
        SqlType type = container == null ? scalar : SqlType.of("", container, name, scalar);
        Converters.Converter converter =
                new Converters(new DateTimes(ZoneId.of("Europe/Rome")), "$1.50").of(type, List.of());

        Fuzz.of(one, other)
                .refusedWith(InvalidValueException.class)
                .text(text -> converter.convert(JsonField.string(text)));
    }
}
