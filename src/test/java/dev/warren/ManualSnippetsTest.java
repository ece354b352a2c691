package dev.warren;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's Java comes from code that the build compiles. */
class ManualSnippetsTest {
    private static final Pattern JAVA =
            Pattern.compile("^ *```java\\s*$(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL);

    @Test
    void everyJavaBlockIsInTheShopOrInATest() throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path source : files(".java", "src/it/src", "src/test/java")) {
            sources.add(flatten(Files.readString(source)));
        }
        List<String> blocks = new ArrayList<>();
        List<String> strays = new ArrayList<>();
        for (Path page : files(".md", "README.md", "docs")) {
            JAVA.matcher(Files.readString(page)).results().forEach(block -> {
                String code = flatten(block.group(1));
                blocks.add(code);
                if (sources.stream().noneMatch(source -> source.contains(code))) {
                    strays.add(page + ":" + block.group(1));
                }
            });
        }

        assertThat(blocks).isNotEmpty();
        assertThat(strays)
                .as("blocks that are in no file of src/it or src/test")
                .isEmpty();
    }

    /** Indentation and line breaks may differ. */
    private static String flatten(String code) {
        return code.strip().replaceAll("\\s+", " ");
    }

    private static List<Path> files(String ending, String... roots) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path root : Stream.of(roots).map(Path::of).filter(Files::exists).toList()) {
            try (Stream<Path> files = Files.walk(root)) {
                files.filter(file -> file.toString().endsWith(ending)).forEach(found::add);
            }
        }
        return found;
    }
}
