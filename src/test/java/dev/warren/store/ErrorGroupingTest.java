package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ErrorGroupingTest {
    private static final List<String> ERRORS = List.of(
            "Order %s is unknown",
            "java.lang.IllegalStateException: no stock for %s.",
            "java.lang.IllegalArgumentException: no stock for %s.",
            "com.example.S3Exception: %s",
            "com.example.Ec2Exception: %s",
            "The webhook answered HTTP 500 for %s",
            "The webhook answered HTTP 404 for %s",
            "The database refused it: bad input for type bigint: \"%s\" (SQLSTATE 22P02)",
            "The database refused it: %s (SQLSTATE 23505)",
            "The database refused it: %s (SQLSTATE 23514)",
            "Key (id)=(%s) violates check constraint \"line1_check\"",
            "Key (id)=(%s) violates check constraint \"line2_check\"",
            "The SMTP server refused %s (550 5.1.1 no).",
            "The SMTP server refused %s (552 5.2.2 no).",
            "订单 %s 不存在",
            "订单 %s 已取消",
            "Invoice %s " + "and so on ".repeat(60),
            "\nCustomer [%s] is gone\n\tat somewhere");

    @Property(seed = "7", tries = 2_000)
    void idsAndNumbersDoNotSplitAGroup(@ForAll("errors") String error, @ForAll("particulars") String particular) {
        assertThat(ErrorGrouping.of(error.formatted(particular))).isEqualTo(ErrorGrouping.of(error.formatted("1")));
    }

    @Property(seed = "7", tries = 100)
    void differentCausesDoNotMerge(@ForAll("particulars") String particular) {
        assertThat(ERRORS.stream().map(error -> ErrorGrouping.of(error.formatted(particular))))
                .doesNotHaveDuplicates();
    }

    @Property(seed = "7", tries = 500)
    void anyTextBecomesOneShortLine(@ForAll String error) {
        assertThat(ErrorGrouping.of(error.repeat(30))).hasSizeLessThan(302).doesNotContain("\n", "\0");
    }

    @Test
    void theCauseStaysReadable() {
        assertThat(ErrorGrouping.of("Order A-17 of ann@example.com: HTTP 503 after 1.5 s."))
                .isEqualTo("Order # of #: HTTP 503 after # s.");
        assertThat(ErrorGrouping.of("订单123不存在")).isEqualTo("订单#不存在");
        assertThat(ErrorGrouping.of("bad input for type bigint: \"ten\" (SQLSTATE 22P02)"))
                .isEqualTo("bad input for type bigint: # (SQLSTATE 22P02)");
        assertThat(ErrorGrouping.of("No cart_deadbeef here")).isEqualTo("No # here");
    }

    @Provide
    Arbitrary<String> errors() {
        return Arbitraries.of(ERRORS);
    }

    @Provide
    Arbitrary<String> particulars() {
        Arbitrary<Long> numbers = Arbitraries.longs();
        return Arbitraries.oneOf(
                numbers.map(String::valueOf),
                numbers.map(n -> "ord_" + n),
                numbers.map(n -> HexFormat.of().toHexDigits(n)),
                numbers.map(n -> new UUID(n, n * 31).toString()),
                numbers.map(n -> Instant.ofEpochMilli(n % (1L << 42)).toString()),
                numbers.list()
                        .ofMinSize(1)
                        .ofMaxSize(20)
                        .map(list -> list.stream().map(String::valueOf).collect(Collectors.joining(", "))),
                Arbitraries.doubles().map(String::valueOf),
                Arbitraries.strings()
                        .alpha()
                        .withChars('é')
                        .ofMinLength(1)
                        .ofMaxLength(30)
                        .map(name -> name + "@example.com"));
    }
}
