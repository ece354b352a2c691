package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * AMQP's content encoding, which is free text. Producers put a compression there, a charset, or both, as in Spring's
 * {@code gzip, UTF-8} and {@code gzip:UTF-8}.
 *
 * @param codings the words that name no charset, in HTTP's spelling
 */
public record ContentEncoding(
        List<String> codings, @Nullable Charset charset) {
    public static final Set<String> KNOWN_CODINGS =
            Set.of("gzip", "deflate", "br", "zstd", "base64", "hex", "quoted-printable");

    private static final ContentEncoding NONE = new ContentEncoding(List.of(), null);
    private static final ContentEncoding PLAIN_UTF_8 = new ContentEncoding(List.of(), UTF_8);
    private static final List<String> GZIP = List.of("gzip");
    private static final List<String> DEFLATE = List.of("deflate");
    private static final Pattern SEPARATOR = Pattern.compile("[,;:\\s]+");
    private static final Pattern DECORATION =
            Pattern.compile("^(application/|charset=)?(x-(?=gzip|deflate|br|zstd))?|\"");
    private static final Pattern NO_CODING =
            Pattern.compile("(?s)identity|binary|[78]bit|none|null|raw|bytes|.*[^\\w.+-].*|");
    private static final Pattern CHARSET_NAME = Pattern.compile("[a-z0-9][\\w.+-]*");
    private static final Map<String, String> HTTP_NAMES =
            Map.of("gz", "gzip", "zlib", "deflate", "brotli", "br", "zstandard", "zstd");

    public static ContentEncoding of(@Nullable String property) {
        if (property == null || property.equalsIgnoreCase("UTF-8")) {
            return property == null ? NONE : PLAIN_UTF_8;
        }
        Charset charset = null;
        List<String> codings = new ArrayList<>();
        for (String word : SEPARATOR.split(Texts.lowerCase(property), -1)) {
            String bare = DECORATION.matcher(word).replaceAll("");
            String name = HTTP_NAMES.getOrDefault(bare, bare);
            // Looking for a charset that does not exist is slow, so that comes last.
            if (KNOWN_CODINGS.contains(name)) {
                codings.add(name);
            } else if (!NO_CODING.matcher(name).matches()) {
                Optional<Charset> named = charsetNamed(name);
                charset = named.orElse(charset);
                if (named.isEmpty()) {
                    codings.add(name);
                }
            }
        }
        return new ContentEncoding(codings, charset);
    }

    /** Whether it names one compression that Warren reads, and no other coding. */
    public boolean isCompressed() {
        return codings.equals(GZIP) || codings.equals(DEFLATE);
    }

    /** Reads a body that {@link #isCompressed}. The caller has to limit how much it takes. */
    public InputStream expand(byte[] body) throws IOException {
        if (codings.equals(GZIP)) {
            return new GZIPInputStream(new ByteArrayInputStream(body));
        }
        return new InflaterInputStream(new ByteArrayInputStream(body)) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (inf.needsDictionary()) { // it would pass for an empty body
                    throw new ZipException("it needs a preset dictionary");
                }
                return count;
            }
        };
    }

    /** Returns the content itself unless this {@link #isCompressed}. */
    public byte[] compress(byte[] content) {
        if (!isCompressed()) {
            return content;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = codings.equals(GZIP) ? new GZIPOutputStream(body) : new DeflaterOutputStream(body)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return body.toByteArray();
    }

    private static Optional<Charset> charsetNamed(String name) {
        return Stream.of(name, name.replace("-", "").replace("_", ""))
                .filter(spelling -> CHARSET_NAME.matcher(spelling).matches() && Charset.isSupported(spelling))
                .findFirst()
                .map(Charset::forName);
    }
}
