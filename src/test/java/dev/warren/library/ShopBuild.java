package dev.warren.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.LocalRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds applications as a user would: with Maven, against the library in a local repository. */
final class ShopBuild {
    static final Path SOURCE = Path.of("src/it");
    static final Path SERVER_XML = SOURCE.resolve("src/main/liberty/config/server.xml");
    static final Path LIBRARY = Path.of("target/warren-lib.jar");

    /** Empty at first, so nothing of an earlier build can get in. */
    final Path work = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "shop-");

    final Path shop = work.resolve("shop");
    private final Path repository = LocalRepository.create(work.resolve("repository"));

    ShopBuild() throws IOException {}

    /** Builds a copy of src/it, which runs its unit tests, and returns the WAR. */
    Path packageShop() throws IOException {
        copy(SOURCE, shop);
        if (System.getProperty("quick") == null) {
            Path pom = shop.resolve("pom.xml");
            String lint = Files.readString(Path.of("src/test/resources/library/lint-profile.xml"));
            Files.writeString(pom, Files.readString(pom).replace("</profiles>", lint + "</profiles>"));
        }
        assertThat(maven(shop, Map.of(), "package", "-Pchecks")).containsPattern("Tests run: [1-9].*OrdersTest");
        return shop.resolve("target/app.war");
    }

    /** Fails unless the build succeeds, and returns its log. */
    String maven(Path project, Map<String, String> environment, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("maven.home"), "bin/mvn").toString(),
                "-B",
                "-Dmaven.repo.local=" + repository));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(work, "build-", ".log");
        ProcessBuilder maven = new ProcessBuilder(command)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        maven.environment().keySet().removeIf(name -> name.startsWith("WARREN_"));
        maven.environment().putAll(environment);
        maven.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
        int status = maven.start().onExit().join().exitValue();
        String output = Files.readString(log);
        assertThat(status).as(output).isZero();
        return output;
    }

    static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file :
                    files.filter(any -> !any.startsWith(from.resolve("target"))).toList()) {
                Files.copy(file, to.resolve(from.relativize(file).toString()));
            }
        }
    }
}
