package dev.warren.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.config.ValueSource;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class MessageTest {
    private static final AMQP.BasicProperties NONE = new AMQP.BasicProperties();

    @Property(seed = "1")
    void aPackReturnsItsMembers(
            @ForAll @Size(min = 1, max = 20) List<@StringLength(min = 1, max = 60) String> ids,
            @ForAll String key,
            @ForAll byte[] body) {
        List<Pack.Member> members =
                ids.stream().map(id -> new Pack.Member(id, key, body)).toList();

        List<Envelope> opened =
                Pack.open(Pack.of(envelope(NONE.builder().type("shared").build(), new byte[0]), members), Headers.KEY);

        assertThat(opened).map(member -> member.properties().getMessageId()).isEqualTo(ids);
        assertThat(opened).allSatisfy(member -> {
            assertThat(member.body()).isEqualTo(body);
            assertThat(member.header(Headers.KEY)).isEqualTo(key.isEmpty() ? null : key);
            assertThat(member.properties().getType()).isEqualTo("shared");
            assertThat(Pack.isPack(member)).isFalse();
        });
    }

    @Property(seed = "2")
    void aPackCutAnywhereIsCorrupt(@ForAll byte[] body, @ForAll Random random) {
        Envelope pack = Pack.of(envelope(NONE, new byte[0]), List.of(new Pack.Member("id", "key", body)));
        Envelope cut = envelope(pack.properties(), Arrays.copyOf(pack.body(), random.nextInt(pack.body().length)));

        assertThatThrownBy(() -> Pack.open(cut, Headers.KEY))
                .isInstanceOf(UnreadableMessage.class)
                .hasMessageContaining("corrupt");
    }

    @Test
    void aCopyDoesNotInheritTheBrokersCountsOfItsOriginal() {
        Map<String, Object> headers = Map.of("x-delivery-count", 5L, "x-acquired-count", 5L, "tenant", "a");
        Envelope returned = envelope(NONE.builder().headers(headers).build(), new byte[0]);

        for (Envelope copy : List.of(
                TransitHeaders.passedOn(returned, "id"),
                TransitHeaders.copyOf(TransitHeaders.arrived(returned), new CopyMark(new UUID(1, 2), 3)))) {
            assertThat(copy.headers()).containsKey("tenant").doesNotContainKeys("x-delivery-count", "x-acquired-count");
        }
    }

    @Property(seed = "3")
    void storedPropertiesComeBackByteForByte(
            @ForAll String text, @ForAll byte[] bytes, @ForAll long number, @ForAll float fraction) {
        for (Object value : List.of(text, bytes, number, (short) number, fraction, List.of(text, Map.of("k", bytes)))) {
            byte[] stored = WireForm.encode(
                    NONE.builder().headers(Map.of("h", value)).priority(3).build());

            assertThat(WireForm.encode(WireForm.decode(stored))).isEqualTo(stored);
        }
    }

    @Test
    void whatTheClientReadsButCannotWriteIsLeftOutAndTheRestIsStored() {
        String grown = "\uFFFD".repeat(255);
        AMQP.BasicProperties received = NONE.builder()
                .messageId(grown)
                .type("kept")
                .headers(Map.of(grown, 1, "kept", 2, "wide", new BigDecimal(1L << 40)))
                .build();

        AMQP.BasicProperties stored = WireForm.decode(WireForm.encodeReceived(received));

        assertThat(stored.getType()).isEqualTo("kept");
        assertThat(stored.getHeaders()).containsOnlyKeys("kept");
        assertThat(envelope(received, new byte[0]).value(ValueSource.MESSAGE_ID))
                .isNull();
    }

    @Property(seed = "4")
    void differentIdsHaveDifferentShortKeys(@ForAll @StringLength(max = 200) String id, @ForAll char more) {
        assertThat(Ids.indexKey(id)).hasSizeLessThanOrEqualTo(96).isNotEqualTo(Ids.indexKey(id + more));
    }

    @Test
    void textFollowsTheCharsetThatTheProducerNames() {
        assertThat(envelope(NONE, "\uFEFFé".getBytes(UTF_8)).text()).isEqualTo("é");
        assertThat(envelope(
                                NONE.builder()
                                        .contentType("text/plain; Charset=\"ISO-8859-1\"")
                                        .build(),
                                "é".getBytes(ISO_8859_1))
                        .text())
                .isEqualTo("é");
        assertThat(envelope(NONE.builder().contentEncoding("utf-16").build(), "é".getBytes(StandardCharsets.UTF_16))
                        .text())
                .isEqualTo("é");
        assertThatThrownBy(envelope(NONE, "é".getBytes(ISO_8859_1))::text).hasMessageContaining("not valid UTF-8");
        assertThatThrownBy(envelope(NONE.builder().contentEncoding("zstd").build(), new byte[0])::text)
                .hasMessageContaining("zstd");
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(strings = {"", " ", "{", "{} {}", "{\"a\":1} x", "{'a':1}", "[1,]"})
    void onlyOneWholeValueIsJson(String text) {
        assertThatThrownBy(() -> JsonText.parse(text))
                .isInstanceOf(UnreadableMessage.class)
                .hasMessageStartingWith("The body is not JSON");
    }

    @Test
    void deepNestingAndEndlessNumbersAreRefused() {
        assertThatThrownBy(() -> JsonText.parse("[".repeat(100_000))).isInstanceOf(UnreadableMessage.class);
        assertThatThrownBy(() -> JsonText.parse("9".repeat(100_000))).isInstanceOf(UnreadableMessage.class);
    }

    @Test
    void anIdIsTheSameWhateverTypeItsProducerGaveIt() {
        ValueSource header = new ValueSource(ValueSource.Kind.HEADER, "Id");
        ValueSource pointer = new ValueSource(ValueSource.Kind.BODY, "/a/0");

        assertThat(Stream.of("1001", "1001".getBytes(UTF_8), 1001, 1001L)
                        .map(id -> envelope(
                                        NONE.builder().headers(Map.of("id", id)).build(), new byte[0])
                                .value(header)))
                .containsOnly("1001");
        assertThat(Stream.of("1001", "\"1001\"")
                        .map(id -> envelope(NONE, ("{\"a\":[" + id + "]}").getBytes(UTF_8))
                                .value(pointer)))
                .containsOnly("1001");
        assertThat(Stream.of("{}", "{\"a\":[null]}", "{\"a\":[{}]}", "{\"a\":7}", "{\"a\":[]}", "7")
                        .map(json -> envelope(NONE, json.getBytes(UTF_8)).value(pointer)))
                .containsOnlyNulls();
    }

    private static Envelope envelope(AMQP.BasicProperties properties, byte[] body) {
        return new Envelope("", "queue", properties, body);
    }
}
