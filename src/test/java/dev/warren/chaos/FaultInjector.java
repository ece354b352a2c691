package dev.warren.chaos;

import dev.warren.broker.BrokerLayout;
import dev.warren.chaos.ChaosEnvironment.Instance;
import dev.warren.testing.PrivateService;
import dev.warren.testing.Proxy;
import dev.warren.testing.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Injects the faults of one round, and ends them again. */
final class FaultInjector {
    private static final List<String> QUEUES =
            List.of("sql", "each", "outbox", BrokerLayout.shard("ordered", 0), BrokerLayout.shard("ordered", 1));

    /** A fault as it happened. */
    record Injected(Fault.Kind kind, String target, Instant began, Instant ended) {
        boolean overlaps(Injected other) {
            return began.isBefore(other.ended) && other.began.isBefore(ended);
        }
    }

    private final ChaosEnvironment environment;
    private final DatabaseServers postgres;
    private final Probe probe;
    private final List<Fault> round;

    FaultInjector(ChaosEnvironment environment, Probe probe, List<Fault> round) {
        this.environment = environment;
        this.postgres = environment.postgres;
        this.probe = probe;
        this.round = round;
    }

    /** Returns at the moment when the last has ended. */
    List<Injected> injectAll() throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Injected> injected = new ArrayList<>();
            for (Future<Injected> one :
                    threads.invokeAll(round.stream().map(this::timed).toList())) {
                injected.add(one.get());
            }
            return injected;
        } finally {
            threads.shutdownNow();
        }
    }

    /** After recovery. Each silence would otherwise leave its sessions in PostgreSQL for the rest of the run. */
    void tidyUp() throws IOException {
        environment.instances.forEach(instance -> instance.toDatabase().forEach(Proxy::closeSilenced));
        postgres.ensureReplica();
    }

    private Callable<Injected> timed(Fault fault) {
        return () -> {
            Thread.sleep(fault.after().toMillis());
            Instant began = Instant.now();
            String target = inject(fault);
            return new Injected(fault.kind(), target, began, Instant.now());
        };
    }

    /** Returns what it hit, when that is back. */
    private String inject(Fault fault) throws InterruptedException, IOException {
        return switch (fault.kind()) {
            case KILL_INSTANCE -> killInstance(fault);
            case STALL_INSTANCE, FREEZE_INSTANCE -> freeze(fault);
            case ROLLING_RESTART -> restartInTurn();
            case KILL_LEADER -> killLeader(fault);
            case KILL_CLUSTER -> killCluster();
            case MEMORY_ALARM -> raiseAlarm(fault);
            case CUT_PARTITION -> partition(fault, Proxy::refuse);
            case SILENT_PARTITION -> partition(fault, Proxy::silence);
            case CUT_BROKER -> breakNetwork(fault, Instance::toBroker, Proxy::refuse);
            case SILENT_BROKER -> breakNetwork(fault, Instance::toBroker, Proxy::silence);
            case CRASH_DATABASE -> killDatabase(fault, postgres::restart);
            case FAIL_OVER_DATABASE -> killDatabase(fault, postgres::promoteReplica);
            case FULL_DISK -> fillDisk(fault);
            case READ_ONLY_DATABASE -> forbidWrites(fault);
            case LOST_COMMIT_REPLY -> loseCommitReplies(fault.pick(List.of(true, false)));
            case CUT_DATABASE -> breakNetwork(fault, Instance::toDatabase, Proxy::refuse);
            case SILENT_DATABASE -> breakNetwork(fault, Instance::toDatabase, Proxy::silence);
            case CUT_RECEIVERS -> breakNetwork(fault, Instance::toReceivers, Proxy::refuse);
        };
    }

    private String killInstance(Fault fault) throws InterruptedException, IOException {
        Instance victim = fault.pick(environment.instances);
        victim.server().kill();
        String takeOver = awaitTakeOver(
                fault,
                environment.instances.stream()
                        .filter(one -> !one.equals(victim))
                        .toList());
        victim.start();
        return victim.name() + takeOver;
    }

    /** Only a fault that comes alone waits until the survivors make every queue work. */
    private String awaitTakeOver(Fault fault, List<Instance> survivors) throws InterruptedException {
        if (round.size() == 1) {
            return ", taken over in " + Report.seconds(probe.through(survivors));
        }
        endure(fault);
        return "";
    }

    private String freeze(Fault fault) throws InterruptedException {
        Instance victim = fault.pick(environment.instances);
        victim.server().signal("STOP");
        endure(fault);
        victim.server().signal("CONT");
        return victim.name();
    }

    private String restartInTurn() throws IOException {
        for (Instance instance : environment.instances) {
            instance.server().stop();
            instance.start();
        }
        return names(environment.instances);
    }

    private String killLeader(Fault fault) throws InterruptedException {
        PrivateService leader = environment.cluster.leaderOf(fault.pick(QUEUES));
        leader.kill();
        String takeOver = environment.cluster.nodes.size() > 2 ? awaitTakeOver(fault, environment.instances) : "";
        leader.start();
        return name(leader) + takeOver;
    }

    private String killCluster() {
        environment.cluster.nodes.forEach(PrivateService::kill);
        environment.cluster.restart();
        return "every node";
    }

    private String raiseAlarm(Fault fault) throws InterruptedException {
        PrivateService node = fault.pick(environment.cluster.nodes);
        node.ctl("set_vm_memory_high_watermark", "0.00001");
        endure(fault);
        node.ctl("set_vm_memory_high_watermark", "0.6");
        return name(node);
    }

    /** Clients still reach every node. */
    private String partition(Fault fault, Consumer<Proxy> damage) throws InterruptedException {
        PrivateService leader = environment.cluster.leaderOf(fault.pick(QUEUES));
        List<Proxy> links = environment.cluster.linksOf(leader);
        damageFor(fault, links, damage);
        links.forEach(Proxy::closeSilenced);
        return name(leader);
    }

    private String breakNetwork(Fault fault, Function<Instance, List<Proxy>> route, Consumer<Proxy> damage)
            throws InterruptedException {
        List<Instance> all = environment.instances;
        List<Instance> victims = fault.pick(List.of(all, all, all.subList(0, 1), all.subList(1, 2)));
        damageFor(fault, victims.stream().map(route).flatMap(List::stream).toList(), damage);
        return names(victims);
    }

    private static void damageFor(Fault fault, List<Proxy> proxies, Consumer<Proxy> damage)
            throws InterruptedException {
        proxies.forEach(damage);
        endure(fault);
        proxies.forEach(Proxy::restore);
    }

    private String killDatabase(Fault fault, Runnable repair) throws InterruptedException {
        PrivateService victim = postgres.primary();
        victim.kill();
        endure(fault);
        repair.run();
        return name(victim);
    }

    private String fillDisk(Fault fault) throws InterruptedException, IOException {
        SmallDisk disk = postgres.primaryDisk();
        long before = refusedWrites();
        disk.fill();
        // A checkpoint or a vacuum frees space.
        for (Instant end = Instant.now().plus(fault.lasts()); Instant.now().isBefore(end); disk.fill()) {
            Thread.sleep(100);
        }
        disk.free();
        long refused = refusedWrites() - before;
        postgres.restart();
        return name(postgres.primary()) + ", " + refused + " writes refused";
    }

    private long refusedWrites() {
        return postgres.primary()
                .read("log")
                .lines()
                .filter(line -> line.contains("No space left"))
                .count();
    }

    private String forbidWrites(Fault fault) throws InterruptedException {
        postgres.set("default_transaction_read_only", "on");
        endure(fault);
        postgres.set("default_transaction_read_only", "off");
        return name(postgres.primary());
    }

    /** Probes keep handlers committing until each instance has been hit. */
    private String loseCommitReplies(boolean ofGroup) {
        int primary = postgres.ports().indexOf(postgres.database().port());
        List<Proxy> proxies = environment.instances.stream()
                .map(instance -> instance.toDatabase().get(primary))
                .toList();
        proxies.forEach(proxy -> proxy.loseReplyTo(new HandlersCommit(ofGroup)));
        Waiting.patiently()
                .alias("a commit's reply is lost")
                .atMost(Probe.LIMIT)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> {
                    boolean lost = proxies.stream().allMatch(Proxy::replyWasLost);
                    if (!lost) {
                        probe.send(environment.instances);
                    }
                    return lost;
                });
        return names(environment.instances);
    }

    /** The fault's length is its definition, and no condition to wait for. */
    private static void endure(Fault fault) throws InterruptedException {
        Thread.sleep(fault.lasts().toMillis());
    }

    private static String name(PrivateService service) {
        return service.directory().getFileName().toString();
    }

    private static String names(List<Instance> instances) {
        return instances.stream().map(Instance::name).collect(Collectors.joining(" and "));
    }
}
