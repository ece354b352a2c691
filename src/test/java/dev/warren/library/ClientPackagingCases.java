package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.warren.message.Envelope;
import dev.warren.testing.Api;
import dev.warren.testing.LocalRepository;
import dev.warren.testing.Wars;
import example.caller.Calls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The other two ways to get WarrenClient: in Java SE, and through the library. */
abstract class ClientPackagingCases {
    @Test
    void aMainRunsOnTheDependenciesThatTheManualLists(@TempDir Path project) throws IOException {
        String dependencies = Pattern.compile("(?s)<dependency>.*?</dependency>")
                .matcher(Files.readString(Path.of("docs/client.md")))
                .results()
                .map(found -> found.group())
                .collect(joining());
        Files.writeString(project.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>example</groupId><artifactId>caller</artifactId><version>1</version>
                  <dependencies>%s</dependencies>
                </project>
                """.formatted(dependencies));
        Path listing = project.resolve("classpath");
        run(
                Map.of("MAVEN_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1"),
                System.getProperty("maven.home") + "/bin/mvn",
                "-B",
                "--file=" + project,
                "-Dmaven.repo.local=" + LocalRepository.create(project.resolve("repository")),
                "-Dmdep.outputFile=" + listing,
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath");
        String classpath = Files.readString(listing);
        servers.broker.with(channel -> channel.queuePurge("restock"));

        String output = run(
                Map.of("WARREN_CLIENT_USER", "admin", "WARREN_CLIENT_PASSWORD", Api.PASSWORD, "LC_ALL", "C.UTF-8"),
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "--class-path=" + classpath,
                "src/test/java/example/caller/Main.java",
                servers.stock.api().base());

        assertThat(classpath).contains("warren-client").doesNotContain("-lib.jar", "amqp-client", "flyway", "mail");
        GetResponse message = servers.broker.take("restock");
        assertThat(message.getBody()).asString(UTF_8).isEqualTo("{\"article\":\"A-7\",\"count\":12}");
        assertThat(output)
                .contains("sent " + message.getProps().getMessageId() + " to restock", "refused as unroutable");
    }

    @Test
    void theLibraryWithNoBrokerIsTheClientAlone() throws IOException {
        try (Variant caller = new Variant(servers, "library-caller", "warren.broker.uri=", Calls.class)) {
            assertThat(caller.deploy()).as(caller::log).isTrue();
            assertThat(caller.log()).contains("no Warren of its own").doesNotContain("is connected to");

            Api.Answer answer = servers.shopApi().post("/library-caller/calls/publish", "[\"remote\", \"x\"]");

            assertThat(answer.bytes()).asString(UTF_8).contains("\"result\"");
            assertThat(servers.takeText("remote")).contains("x");
        }
    }

    /** The client uses only the charset rule of Envelope, and never the methods that need the RabbitMQ client. */
    @Test
    void theClientJarHasAllThatItUsesAndOnlyTheKitHasTheKit() throws IOException {
        try (JarFile client = new JarFile(LocalRepository.CLIENT.toFile());
                JarFile library = new JarFile(LocalRepository.LIBRARY.toFile());
                JarFile war = new JarFile(Wars.STOCK.toFile())) {
            assertThat(new ClassFileImporter()
                            .importJar(client).stream()
                                    .filter(type -> !type.isEquivalentTo(Envelope.class))
                                    .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                                    .map(use -> use.getTargetClass()
                                            .getBaseComponentType()
                                            .getName())
                                    .filter(name -> name.startsWith("dev.warren."))
                                    .distinct())
                    .isNotEmpty()
                    .allMatch(name -> client.getEntry(name.replace('.', '/') + ".class") != null);
            assertThat(Stream.of(client, library, war).flatMap(JarFile::stream).map(JarEntry::getName))
                    .noneMatch(name -> name.contains("dev/warren/test/") || name.contains("junit"));
        }
    }

    private static String run(Map<String, String> environment, String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
