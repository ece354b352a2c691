package dev.warren.chaos;

import static java.util.stream.Collectors.joining;

import dev.warren.chaos.app.Handlers;
import dev.warren.testing.PrivateService;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Everything that a run starts: the cluster, the database, and two instances that reach them through proxies. */
final class ChaosEnvironment implements AutoCloseable {
    private static final Path RESOURCES = Path.of("src/test/resources/chaos");

    record Instance(String name, WarrenServer server, List<Proxy> toBroker, Proxy toDatabase) {}

    final Cluster cluster;
    final PrivateService postgres;
    final List<Instance> instances = new ArrayList<>();
    private TestDatabase database;

    ChaosEnvironment(Path directory, int nodes) {
        cluster = new Cluster(directory, nodes);
        postgres = new PrivateService("postgres", directory.resolve("postgres"));
    }

    void start() throws IOException {
        postgres.start("--no-wait");
        cluster.form();
        postgres.start();
        database = TestDatabase.create(
                postgres.setting("WARREN_DB_URL"),
                postgres.setting("WARREN_DB_USER"),
                postgres.setting("WARREN_DB_PASSWORD"));
        database.execute(Files.readString(RESOURCES.resolve("schema.sql")));
        for (String name : List.of("A", "B")) {
            instances.add(launch(name));
        }
        instances.forEach(instance -> instance.server().awaitReady());
    }

    TestDatabase database() {
        return database;
    }

    private Instance launch(String name) throws IOException {
        List<Proxy> toBroker = cluster.ports().stream().map(Proxy::new).toList();
        Proxy toDatabase = new Proxy(database.port());
        WarrenServer server = new WarrenServer("chaos-" + name, cluster.broker(), database.via(toDatabase.port()))
                .war(Wars.with(Handlers.class))
                .settings(Files.readString(RESOURCES.resolve("warren.properties")))
                .env(
                        "WARREN_BROKER_URI",
                        toBroker.stream()
                                .map(proxy -> cluster.broker().uriVia(proxy.port()))
                                .collect(joining(",")));
        return new Instance(name, server.launch(), toBroker, toDatabase);
    }

    @Override
    public void close() throws IOException {
        try (cluster;
                postgres) {
            instances.forEach(instance -> instance.server().close());
            for (Instance instance : instances) {
                instance.toDatabase().close();
                for (Proxy proxy : instance.toBroker()) {
                    proxy.close();
                }
            }
        }
    }
}
