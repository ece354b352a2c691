package dev.warren.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A Maven repository with this build's artifacts, and links to everything else in the user's, which gets no Warren. */
public final class LocalRepository {
    public static final Path LIBRARY = Path.of("target/warren-lib.jar");
    public static final Path CLIENT = Path.of("target/warren-client.jar");
    public static final Path TEST_KIT = Path.of("target/warren-test.jar");

    private LocalRepository() {}

    public static Path create(Path repository) throws IOException {
        install(repository, "warren", "pom.xml", LIBRARY, "-lib");
        install(repository, "warren-client", "src/main/poms/warren-client.xml", CLIENT, "");
        install(repository, "warren-test", "src/main/poms/warren-test.xml", TEST_KIT, "");
        Path users = Path.of(System.getProperty("localRepository"));
        linkMissing(users, repository);
        linkMissing(Files.createDirectories(users.resolve("dev")), repository.resolve("dev"));
        return repository;
    }

    private static void linkMissing(Path from, Path into) throws IOException {
        try (Stream<Path> groups = Files.list(from)) {
            for (Path group : groups.toList()) {
                Path link = into.resolve(group.getFileName());
                if (Files.notExists(link)) {
                    Files.createSymbolicLink(link, group);
                }
            }
        }
    }

    private static void install(Path repository, String artifact, String pom, Path jar, String classifier)
            throws IOException {
        String version = System.getProperty("warren.version");
        Path folder = Files.createDirectories(repository.resolve("dev/warren/" + artifact + "/" + version));
        Files.copy(Path.of(pom), folder.resolve(artifact + "-" + version + ".pom"));
        Files.copy(jar, folder.resolve(artifact + "-" + version + classifier + ".jar"));
    }
}
