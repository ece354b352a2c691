package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.message.JsonText;
import dev.warren.operations.Problem;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchReaderTest {
    @Property(seed = "1")
    void anArrayAndLinesGiveTheSameItemsHoweverTheyWereSaved(
            @ForAll @Size(min = 1, max = 10) List<String> texts, @ForAll boolean windows) {
        List<String> bodies = texts.stream()
                .map(text -> JsonText.PROVIDER.createValue(text).toString())
                .toList();
        List<String> items = bodies.stream()
                .map(body -> "{\"id\": 1, \"body\": " + body + "}")
                .toList();
        String start = windows ? "\uFEFF\r\n" : "";
        String newline = windows ? " \r\n\r\n" : "\n";

        for (String batch : List.of(
                String.join(newline, items) + newline, "[" + String.join("," + newline, items) + "]" + newline)) {
            assertThat(parse((start + batch).getBytes(UTF_8)))
                    .map(item -> new String(item.body(), UTF_8))
                    .isEqualTo(bodies);
        }
    }

    @Property(seed = "2")
    void damageIsRefusedAsInvalidOrLeavesAWellFormedBatch(@ForAll Random random) {
        byte[] batch = "[{\"id\":\"a\",\"body\":{\"n\":1.50}},{\"key\":\"k\",\"body\":[null]}]".getBytes(UTF_8);
        batch[random.nextInt(batch.length)] = (byte) random.nextInt();
        try {
            assertThat(parse(batch)).hasSize(2);
        } catch (Problem refused) {
            assertThat(refused).hasMessageMatching("(?s)Item [012] .*|The batch is not valid UTF-8.");
        }
    }

    @Test
    void everyDigitOfANumberIsKept() {
        assertThat(parse("{\"body\":[12345678901234567890.10]}".getBytes(UTF_8))
                        .get(0)
                        .body())
                .asString(UTF_8)
                .isEqualTo("[12345678901234567890.10]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                             | no items
            [{"body":1},2]                 | Item 1 must be an object
            [{"body":1,"ID":"a"}]          | Item 0 has the unknown field "ID"
            [{"body":1,"id":true}]         | Item 0 must have text or a number
            [{"body":1},{"body":           | Item 1 is not JSON
            [{"body":1}][{"body":2}]       | Item 1
            {"body":1} {"body":2}          | Item 0 is not JSON
            [{"body":1,"body":2}]          | Duplicate key 'body'
            {"body":{"n":1,"n":2}}         | Duplicate key 'n'
            {"body":"\\ud800"}             | surrogate
            """)
    void aMalformedItemIsNamed(String batch, String detail) {
        assertThatThrownBy(() -> parse(batch.getBytes(UTF_8)))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(detail);
    }

    @Test
    void anItemFarPastTheLimitIsRefusedBeforeItsEnd() {
        String unfinished = "{\"body\":[" + "{},".repeat(200_000);

        for (String batch : List.of("[{\"body\":1}," + unfinished, "{\"body\":1}\n" + unfinished)) {
            assertThatThrownBy(() -> parse(batch.getBytes(UTF_8)))
                    .hasMessageStartingWith("Item 1 is larger than the limit");
        }
    }

    private static List<BatchReader.BatchItem> parse(byte[] batch) {
        return BatchReader.parse(batch, 10_000);
    }
}
