package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The application that docs/library.md spells out. */
abstract class ManualCases {
    /** A heading that names a file, and the block below it. */
    private static final Pattern FILE = Pattern.compile("^### `(.+?)`\n\n```\\w+\n((?s:.*?))^```", Pattern.MULTILINE);

    @Test
    void thePagesOwnFilesBuildAndHandleAMessage() throws IOException {
        Path project = servers.build.work.resolve("from the manual");
        for (MatchResult block : FILE.matcher(Files.readString(Path.of("docs/library.md")))
                .results()
                .toList()) {
            Path file = project.resolve(block.group(1));
            Files.createDirectories(file.getParent());
            Files.writeString(file, block.group(2));
        }
        // The shop's server runs this very file, which saves a start. Only the database has to be another.
        Path serverXml = project.resolve(ShopBuild.SOURCE.relativize(ShopBuild.SERVER_XML));
        assertThat(serverXml).hasSameTextualContentAs(ShopBuild.SERVER_XML);
        Path unit = project.resolve("src/main/resources/META-INF/persistence.xml");
        Files.writeString(unit, Files.readString(unit).replace("jdbc/shop", "jdbc/manual"));

        servers.build.maven(project, Map.of(), "package");

        try (Variant application = new Variant(servers, "manual", project.resolve("target/app.war"))) {
            assertThat(application.deploy()).as(application::log).isTrue();
            until(() -> application.log().matches("(?s).*Warren \\S+ has started.*"));
            servers.broker.publish("greetings", "greeting-1", "{\"name\": \"Ada\"}");
            eventually(() -> assertThat(servers.manual.column("select name from greetings"))
                    .containsExactly("Ada"));
        }
    }

    @Test
    void itsServerHasEveryFeatureThatWarrenNeeds() throws IOException {
        assertThat(features(ShopBuild.SERVER_XML)).containsAll(features(Path.of("liberty/warren-features.xml")));
    }

    private static List<String> features(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> line.contains("<feature>"))
                .toList();
    }
}
