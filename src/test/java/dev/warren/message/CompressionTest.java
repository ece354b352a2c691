package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.config.ValueSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompressionTest {
    private static final ValueSource ID = new ValueSource(ValueSource.Kind.BODY, "/id");
    private static final String JSON = "{\"id\":\"é\"}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gzip             | true  | UTF-8
            ' X-GZip '       | true  | UTF-8
            gzip:UTF-8       | true  | UTF-8
            gzip, ISO-8859-1 | true  | ISO-8859-1
            deflate          | false | UTF-8
            deflate:UTF-16   | false | UTF-16
            zlib, utf8       | false | UTF-8
            """)
    void isReadInEachSpelling(String encoding, boolean gzip, String charset) throws IOException {
        Envelope envelope = envelope(encoding, compress(gzip, JSON.getBytes(charset)));

        assertThat(envelope.text()).isEqualTo(JSON);
        assertThat(envelope.value(ID)).isEqualTo("é");
    }

    @Test
    void theLimitIsExactAndEndsTheExpansion() throws IOException {
        byte[] atLimit = compress(true, new byte[Expansion.MAX_BYTES]);

        assertThat(envelope("gzip", atLimit).content()).hasSize(Expansion.MAX_BYTES);
        Envelope gigabytes = envelope("gzip", repeat(atLimit, 200));
        assertThatThrownBy(gigabytes::content).hasMessageContaining("limit of 16 MiB");
        assertThat(gigabytes.expandedBytes()).isLessThan(Expansion.MAX_BYTES + 4096);
    }

    @Test
    void aDamagedBodyIsUnreadable() throws IOException {
        for (String encoding : new String[] {"gzip", "deflate"}) {
            byte[] body = compress(encoding.equals("gzip"), JSON.getBytes(UTF_8));
            for (int length = 0; length < body.length; length++) {
                assertUnreadable(envelope(encoding, Arrays.copyOf(body, length)), "not valid " + encoding);
            }
            body[body.length - 1]++;
            assertUnreadable(envelope(encoding, body), "not valid " + encoding);
        }
        assertUnreadable(envelope("deflate", HexFormat.of().parseHex("78bb024d01274b042300024d0127")), "dictionary");
        assertUnreadable(envelope("gzip, br", new byte[0]), "gzip, br");
    }

    @Test
    void aRepeatThatWasCompressedAtAnotherTimeIsTheSameMessage() throws IOException {
        byte[] first = compress(true, JSON.getBytes(UTF_8));
        byte[] later = first.clone();
        later[4]++;
        Fingerprint repeat = Fingerprint.of(envelope("gzip", later), ID);

        assertThat(repeat.matches(Fingerprint.of(envelope("gzip", first), ID).hash()))
                .isTrue();
        assertThat(repeat.matches(Ids.hash(later))).as("as version 1 stored it").isTrue();
        assertThat(repeat.matches(Fingerprint.of(envelope("gzip", compress(true, new byte[1])), ID)
                        .hash()))
                .isFalse();
    }

    private static void assertUnreadable(Envelope envelope, String error) {
        assertThatThrownBy(envelope::text).isInstanceOf(UnreadableMessage.class).hasMessageContaining(error);
    }

    private static byte[] repeat(byte[] bytes, int times) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int i = 0; i < times; i++) {
            all.writeBytes(bytes);
        }
        return all.toByteArray();
    }

    private static byte[] compress(boolean gzip, byte[] content) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = gzip ? new GZIPOutputStream(body) : new DeflaterOutputStream(body)) {
            out.write(content);
        }
        return body.toByteArray();
    }

    private static Envelope envelope(String encoding, byte[] body) {
        return new Envelope(
                "",
                "queue",
                new AMQP.BasicProperties.Builder().contentEncoding(encoding).build(),
                body);
    }
}
