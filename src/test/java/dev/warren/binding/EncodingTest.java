package dev.warren.binding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.warren.OutboundMessage;
import dev.warren.binding.Models.Box;
import dev.warren.binding.Models.Money;
import dev.warren.binding.Models.Note;
import dev.warren.binding.Models.Private;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EncodingTest {
    static Stream<Arguments> lossy() {
        List<Object> loop = new ArrayList<>();
        loop.add(new Box<>(loop));
        return Stream.of(
                arguments("it is a dev.warren.binding.Models$Private", new Private()),
                arguments(
                        "the field content[1] is a dev.warren.binding.Models$Private",
                        new Box<>(List.of(1, new Private()))),
                arguments(
                        "the field a is a dev.warren.binding.Models$Private", Map.of("a", Optional.of(new Private()))),
                arguments("the field content is a java.lang.StringBuilder", new Box<>(new StringBuilder("text"))),
                arguments("the field content is a java.util.stream.", new Box<>(Stream.of(1))),
                arguments("the field content is NaN or infinite", new Box<>(Double.NaN)),
                arguments("the field [1] is NaN or infinite", new float[] {1, Float.POSITIVE_INFINITY}),
                arguments("the field text has half of a surrogate pair", new Note("a\uD83D")),
                arguments("half of a surrogate pair", "a\uD83D"),
                arguments("it has null as a key", Collections.singletonMap(null, 1)),
                arguments("contains itself", new Box<>(Optional.of(new Object[] {loop}))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("lossy")
    void whatWouldBeLostIsRefused(String error, Object body) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BodyCodec.encode(OutboundMessage.toQueue("q", body)))
                .withMessageContaining(error);
    }

    @Test
    void aClassWithAnAdapterIsNeverSentEmpty() {
        assertThat(BodyCodec.toJson(new Money(5))).isEqualTo("5");
        for (Object body : List.of(List.of(new Money(5)), Map.of("a", new Money(5)), new Box<>(new Money(5)))) {
            String result;
            try {
                result = BodyCodec.toJson(body);
            } catch (IllegalArgumentException refused) {
                result = refused.getMessage();
            }
            assertThat(result).containsAnyOf("5", "whose content JSON-B does not write");
        }
    }

    @Test
    void anObjectWithNothingToSayIsSentSoThatItCanBeRead() {
        assertThat(BodyCodec.toJson(new Models.Ping())).isEqualTo("{}");
        assertThat(BodyCodec.toJson(new Box<>(Map.of()))).isEqualTo("{\"content\":{}}");
        assertThat(BodyCodec.fromJson(BodyCodec.toJson(new Note(null)), Note.class))
                .isEqualTo(new Note(null));
    }

    @Test
    void textIsInTheCharsetThatTheMessageNames() {
        OutboundMessage text = OutboundMessage.toQueue("q", "é");
        OutboundMessage latin = text.withContentType("text/plain; charset=ISO-8859-1");

        assertThat(BodyCodec.encode(text)).isEqualTo("é".getBytes(UTF_8));
        assertThat(BodyCodec.encode(latin)).isEqualTo("é".getBytes(ISO_8859_1));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> BodyCodec.encode(OutboundMessage.toQueue("q", "€").withContentType(latin.contentType())))
                .withMessageContaining("ISO-8859-1 lacks");
    }
}
