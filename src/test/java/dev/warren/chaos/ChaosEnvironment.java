package dev.warren.chaos;

import static java.util.stream.Collectors.joining;

import dev.warren.chaos.app.Handlers;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.WebhookServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Everything that a run starts: the cluster, the database, the receivers, and two instances that reach them through proxies. */
final class ChaosEnvironment implements AutoCloseable {
    private static final Path RESOURCES = Path.of("src/test/resources/chaos");

    record Instance(
            String name, WarrenServer server, List<Proxy> toBroker, List<Proxy> toDatabase, List<Proxy> toReceivers) {
        void awaitReady() throws IOException {
            server.awaitReady();
            // libfaketime has these open by now, and would leave them behind.
            for (String file : List.of("faketime_shm_", "sem.faketime_sem_")) {
                Files.deleteIfExists(Path.of("/dev/shm", file + server.pid()));
            }
        }

        void start() throws IOException {
            server.launch();
            awaitReady();
        }
    }

    final Cluster cluster;
    final DatabaseServers postgres;
    final Receivers receivers = new Receivers();
    final List<Instance> instances = new ArrayList<>();
    private final List<Proxy> proxies = new ArrayList<>();
    private final Plan plan;

    ChaosEnvironment(Path directory, Plan plan) {
        this.plan = plan;
        cluster = new Cluster(directory, plan.nodes());
        postgres = new DatabaseServers(directory, plan.has(Fault.Kind.FAIL_OVER_DATABASE));
    }

    void start() throws IOException {
        if (plan.has(Fault.Kind.FULL_DISK)) {
            postgres.useSmallDisks((512L << 20) + 700L * plan.messages());
        }
        postgres.primary().start("--no-wait");
        cluster.form();
        postgres.start(Files.readString(RESOURCES.resolve("schema.sql")));
        instances.add(launch("A", "-2m"));
        instances.add(launch("B", "+2m"));
        for (Instance instance : instances) {
            instance.awaitReady();
        }
    }

    private Instance launch(String name, String clockOffset) throws IOException {
        List<Proxy> toBroker = proxiesTo(cluster.ports());
        List<Proxy> toDatabase = proxiesTo(postgres.ports());
        List<Proxy> toReceivers = proxiesTo(List.of(receivers.mail.port(), receivers.webhook.port()));
        TestDatabase database = postgres.database();
        WarrenServer server = new WarrenServer("chaos-" + name, cluster.broker(), database)
                .war(Wars.with(Handlers.class))
                .settings(Files.readString(RESOURCES.resolve("warren.properties")))
                .dropIn(
                        "channels.xml",
                        "<server><featureManager><feature>mpReactiveMessaging-3.0</feature></featureManager></server>")
                .env(
                        "WARREN_BROKER_URI",
                        toBroker.stream()
                                .map(proxy -> cluster.broker().uriVia(proxy.port()))
                                .collect(joining(",")))
                .env(
                        "WARREN_DB_URL",
                        toDatabase.stream()
                                .map(proxy -> database.host() + ":" + proxy.port())
                                .collect(joining(",", "jdbc:postgresql://", "/" + database.name())))
                .env("WARREN_SMTP_PORT", Integer.toString(toReceivers.get(0).port()))
                .env(
                        "WARREN_QUEUE_WEBHOOK_URL",
                        "http://127.0.0.1:" + toReceivers.get(1).port() + "/hook")
                .env("WARREN_QUEUE_WEBHOOK_SECRET", WebhookServer.SECRET);
        if (plan.isSoak()) {
            // Or a full collection would leave some garbage where it is, to save moving what lies above it.
            server.env("JVM_ARGS", WarrenServer.QUICK_JVM + " -XX:MarkSweepAlwaysCompactCount=1")
                    .env("WARREN_INBOX_RETENTION", Soak.RETENTION)
                    .env("WARREN_DISCARDED_RETENTION", Soak.RETENTION);
        }
        if (!plan.faketime().isEmpty()) {
            server.env("LD_PRELOAD", plan.faketime())
                    .env("FAKETIME", clockOffset)
                    .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
                    // With that fix, each of the JVM's timed waits would return at once.
                    .env("FAKETIME_FORCE_MONOTONIC_FIX", "0")
                    .env("NO_FAKE_STAT", "1");
        }
        return new Instance(name, server.launch(), toBroker, toDatabase, toReceivers);
    }

    private List<Proxy> proxiesTo(List<Integer> ports) {
        List<Proxy> made = ports.stream().map(Proxy::new).toList();
        proxies.addAll(made);
        return made;
    }

    @Override
    public void close() throws IOException {
        try (cluster;
                postgres;
                receivers) {
            instances.forEach(instance -> instance.server().close());
            for (Proxy proxy : proxies) {
                proxy.close();
            }
        }
    }
}
