package dev.warren.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.LocalRepository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds src/it as a user would: with Maven, against the library in a local repository. */
final class ShopBuild {
    static final Path SOURCE = Path.of("src/it");
    static final Path LIBRARY = Path.of("target/warren-lib.jar");

    private ShopBuild() {}

    /** Returns the WAR. Each call starts in an empty folder, so nothing of an earlier build can get in. */
    static Path run() {
        try {
            Path work = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "shop-");
            Path project = work.resolve("project");
            try (Stream<Path> files = Files.walk(SOURCE)) {
                for (Path file : files.filter(any -> !any.startsWith(SOURCE.resolve("target")))
                        .toList()) {
                    Files.copy(file, project.resolve(SOURCE.relativize(file).toString()));
                }
            }
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("maven.home"), "bin/mvn").toString(),
                    "-B",
                    "-Dmaven.repo.local=" + LocalRepository.create(work.resolve("repository")),
                    "package"));
            if (System.getProperty("quick") == null) {
                command.add("-Pchecks");
            }
            Path log = work.resolve("build.log");
            ProcessBuilder maven = new ProcessBuilder(command)
                    .directory(project.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            maven.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (given, quick) -> given + " " + quick);
            int status = maven.start().onExit().join().exitValue();
            assertThat(status).as(Files.readString(log)).isZero();
            return project.resolve("target/shop.war");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
