package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.testing.Fuzz;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageFuzzTest {
    private static final String JSON = "{\"id\": 1.5e3, \"a\": [true, null, {\"b\": \"\\u00e9\\n\"}], \"c\": -0}";

    @Test
    void aPackThatOpensIsExactlyItsMembers() {
        Envelope pack = Pack.of(
                envelope(new AMQP.BasicProperties.Builder(), new byte[0]),
                List.of(new Pack.Member("a", "é", JSON.getBytes(UTF_8)), new Pack.Member("b", "", new byte[0])));

        Fuzz.of(pack.body()).refusedWith(UnreadableMessage.class).bytes(body -> {
            List<Pack.Member> members = Pack.open(new Envelope("", "q", pack.properties(), body), "key").stream()
                    .map(one -> new Pack.Member(
                            one.properties().getMessageId(), Objects.toString(one.header("key"), ""), one.body()))
                    .toList();
            assertThat(Pack.of(pack, members).body()).isEqualTo(body);
        });
    }

    @Test
    void allPropertiesThatTheClientDecodesCanBeStoredShownAndSentAgain() {
        Map<String, Object> headers = new TreeMap<>(Map.of(
                Headers.COPY,
                new CopyMark(new UUID(1, 2), 3).toString(),
                Headers.ROUTE,
                List.of("shop", "order.placed"),
                Requester.TOKEN,
                new byte[] {1, -1},
                "all",
                Arrays.asList(
                        1,
                        2L,
                        1.5,
                        1.5f,
                        true,
                        null,
                        new BigDecimal("1.50"),
                        Date.from(Instant.EPOCH),
                        Map.of("k", "v"))));
        AMQP.BasicProperties sample = new AMQP.BasicProperties(
                "text/plain",
                "gzip",
                headers,
                2,
                1,
                "c",
                "reply",
                "100",
                "é".repeat(120),
                Date.from(Instant.EPOCH),
                "t",
                "u",
                "a",
                "c");

        Fuzz.of(WireForm.encode(sample)).bytes(wire -> {
            AMQP.BasicProperties received;
            try {
                received = WireForm.decode(wire);
            } catch (RuntimeException refusedByTheClient) {
                return;
            }
            Envelope message = new Envelope("", "q", received, new byte[0]);
            Envelope stored = message.withProperties(WireForm.decode(
                    WireForm.encodeReceived(TransitHeaders.arrived(message).properties())));
            Headers.plain(message.headers());
            CopyMark.of(message);
            Optional.ofNullable(Requester.of(received))
                    .ifPresent(requester -> WireForm.encode(requester.toProperties()));
            WireForm.encode(TransitHeaders.passedOn(message, "id").properties());
            CopyMark mark = new CopyMark(new UUID(4, 5), 6);
            Envelope copy = TransitHeaders.copyOf(stored, mark);
            assertThat(CopyMark.of(copy.withProperties(WireForm.decode(WireForm.encode(copy.properties())))))
                    .isEqualTo(mark);
        });
    }

    @Test
    void theJsonScannerReadsWhatTheLibraryReads() {
        Fuzz.of(JSON).refusedWith(UnreadableMessage.class).text(json -> {
            JsonValue scanned = new JsonScanner(json).readAll();
            assertThat(scanned).isEqualTo(JsonText.parse(json));
        });
    }

    @Test
    void anIdInTheBody() {
        Fuzz.of(JSON).refusedWith(UnreadableMessage.class).text(json -> {
            JsonText.scalarAt(json, "/id");
            JsonText.scalarAt(json, "/a/2/b");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "deflate"})
    void aCompressedBody(String encoding) {
        Fuzz.of(ContentEncoding.of(encoding).compress(JSON.getBytes(UTF_8)))
                .refusedWith(UnreadableMessage.class)
                .bytes(body -> envelope(new AMQP.BasicProperties.Builder().contentEncoding(encoding), body)
                        .text());
    }

    @Test
    void anAmqp10Body() {
        Fuzz.of(
                        HexFormat.of().parseHex("005377a1026869005378c10100"),
                        HexFormat.of().parseHex("005377b0000000026869"))
                .refusedWith(UnreadableMessage.class)
                .bytes(Amqp10Body::unwrap);
    }

    @Test
    void aContentTypeAndEncoding() {
        Fuzz.of("text/plain; charset=\"ISO-8859-1\"", "identity, UTF-8", "binary:latin-1")
                .refusedWith(UnreadableMessage.class)
                .text(text -> {
                    String property = Texts.clip(text, 255);
                    envelope(
                                    new AMQP.BasicProperties.Builder()
                                            .contentType(property)
                                            .contentEncoding(property),
                                    new byte[2])
                            .text();
                });
    }

    private static Envelope envelope(AMQP.BasicProperties.Builder properties, byte[] body) {
        return new Envelope("", "q", properties.build(), body);
    }
}
