package dev.warren.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A .properties file that holds Warren's settings. MicroProfile and Liberty pass on only what Java has made of their
 * files, so Warren reads those again to check how they are written.
 *
 * @param values Warren's entries
 * @param sibling returns the text of the file at a path that starts at this one
 */
record PropertiesFile(String name, Map<String, String> values, UnaryOperator<String> sibling) {
    private static final int MAX_BYTES = 1 << 20;
    private static final Predicate<String> WARRENS =
            Pattern.compile("(?i)^\\s*(%[^.]+\\.)?warren[._]").asPredicate();

    private interface Opener {
        InputStream open() throws IOException;
    }

    static PropertiesFile settings(Path path) {
        String name = "the settings file " + path + " (WARREN_CONFIG)";
        return of(name, text(name, () -> Files.newInputStream(path)), line -> true, beside(path));
    }

    /** An application's own entries need not be UTF-8. */
    static PropertiesFile resource(URL url, ClassLoader loader) {
        String name = url.getPath();
        return of(name, withoutBom(new String(bytes(name, url::openStream), UTF_8)), WARRENS, path -> {
            String resource = Path.of("META-INF").resolve(path).normalize().toString();
            URL found = loader.getResource(resource.replace('\\', '/'));
            if (found == null) {
                throw new SettingException("Cannot read " + resource + ": it is not on the class path.");
            }
            return text(resource, found::openStream);
        });
    }

    static PropertiesFile bootstrap(Path path) {
        String name = path.toString();
        String text = new String(bytes(name, () -> Files.newInputStream(path)), ISO_8859_1);
        if (text.lines().filter(WARRENS).anyMatch(line -> !line.matches("\\p{ASCII}*"))) {
            throw new SettingException("Liberty does not read " + name + " as UTF-8. In Warren's settings there,"
                    + " write each character that is not ASCII as \\uXXXX.");
        }
        return of(name, text, WARRENS, beside(path));
    }

    static String text(Path path) {
        return text(path.toString(), () -> Files.newInputStream(path));
    }

    private static PropertiesFile of(
            String name, String text, Predicate<String> checked, UnaryOperator<String> sibling) {
        return new PropertiesFile(
                name, Collections.unmodifiableMap(PropertiesSyntax.read(name, text, checked)), sibling);
    }

    private static UnaryOperator<String> beside(Path file) {
        return path -> text(file.toAbsolutePath().resolveSibling(path));
    }

    private static String text(String name, Opener opener) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes(name, opener)))
                    .toString();
            return withoutBom(text).replace("\r\n", "\n");
        } catch (CharacterCodingException e) {
            throw new SettingException("Cannot read " + name + ": it is not UTF-8; save it as UTF-8.");
        }
    }

    private static byte[] bytes(String name, Opener opener) {
        try (InputStream in = opener.open()) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingException("Cannot read " + name + ": it is larger than 1 MiB.");
            }
            return bytes;
        } catch (NoSuchFileException | FileNotFoundException e) {
            throw new SettingException("Cannot read " + name + ": it does not exist.");
        } catch (IOException e) {
            throw new SettingException("Cannot read " + name + ": " + e + ".");
        }
    }

    private static String withoutBom(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
}
