package dev.warren.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

/** Showing and editing a body never misstates its bytes. */
class BodyTest {
    @Test
    void jsonIsIndentedWithNothingElseChanged() {
        BodyView view =
                view("\uFEFF{\"a\":1.10e2,\"a\" : [ ],\r\n\"b\":[{\"c\":\"\\\\\"},\"x, {\\\"y\\\":\\u00e9}\"]}", "");

        assertThat(view.format()).isEqualTo("json");
        assertThat(view.text()).isEqualTo("""
                {
                  "a": 1.10e2,
                  "a": [],
                  "b": [
                    {
                      "c": "\\\\"
                    },
                    "x, {\\"y\\":\\u00e9}"
                  ]
                }""");
    }

    @Test
    void aLongTextIsCutBetweenCharacters() {
        BodyView view = view("€".repeat(100_000), "json");

        assertThat(view.format()).isEqualTo("text");
        assertThat(view.cut()).isTrue();
        assertThat(view.text()).isEqualTo("€".repeat(view.shown() / 3)).isNotEmpty();
    }

    @Test
    void bytesThatAreNotUtf8AreShownAsHex() {
        BodyView view = BodyView.of("café".getBytes(ISO_8859_1), 4, "text");

        assertThat(view.formats()).containsExactly("hex");
        assertThat(view.text()).startsWith("0000  63 61 66 e9 ").endsWith("  caf.\n");
    }

    @Property(seed = "5", tries = 500)
    void anUntouchedTextAreaReturnsTheSameBytes(
            @ForAll @StringLength(max = 6) @Chars({'a', 'é', '\r', '\n', '\uFEFF', '\0'}) String text) {
        byte[] body = text.getBytes(UTF_8);
        EditableText.of(body, null, null).ifPresent(editable -> {
            String submitted = editable.text().replaceAll("\r\n?|\n", "\r\n").replace('\0', '\uFFFD');
            assertThat(editable.bytesOf(submitted)).isEqualTo(body);
        });
    }

    @Test
    void anEditKeepsTheLineEndingAndTheByteOrderMark() {
        assertThat(edited("\uFEFFa\r\nb", "a\nc\n")).isEqualTo("\uFEFFa\r\nc\r\n");
        assertThat(edited("a\nb", "a\r\nc")).isEqualTo("a\nc");
    }

    @Test
    void whatATextAreaWouldSpoilIsNotEditable() {
        assertThat(EditableText.of("a\r\nb\n".getBytes(UTF_8), null, null)).isEmpty();
        assertThat(EditableText.of("café".getBytes(ISO_8859_1), null, null)).isEmpty();
        assertThat(EditableText.of("a".repeat(EditableText.LARGEST + 1).getBytes(UTF_8), null, null))
                .isEmpty();
        assertThat(EditableText.of("cafe".getBytes(UTF_8), "text/plain; charset=latin1", null))
                .isEmpty();
        assertThat(EditableText.of("cafe".getBytes(UTF_8), null, "latin1")).isEmpty();
        assertThat(EditableText.of("café".getBytes(UTF_8), "text/plain; Charset=\"UTF-8\"", "utf-8"))
                .isPresent();
    }

    private static BodyView view(String body, String format) {
        return BodyView.of(body.getBytes(UTF_8), body.getBytes(UTF_8).length, format);
    }

    private static String edited(String body, String typed) {
        return new String(
                EditableText.of(body.getBytes(UTF_8), null, null).orElseThrow().bytesOf(typed), UTF_8);
    }
}
