package dev.warren.matrix;

import dev.warren.testing.PrivateService;
import dev.warren.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private PostgreSQL of one major version. */
final class PostgresServer implements AutoCloseable {
    private final PrivateService service;

    PostgresServer(int version, Path folder) throws IOException {
        Files.writeString(folder.resolve("version"), Integer.toString(version));
        service = new PrivateService("postgres", folder, "fsync = off");
        service.start();
    }

    TestDatabase newDatabase() {
        return TestDatabase.create(
                service.setting("WARREN_DB_URL"),
                service.setting("WARREN_DB_USER"),
                service.setting("WARREN_DB_PASSWORD"));
    }

    @Override
    public void close() {
        service.close();
    }
}
