package dev.warren.chaos;

import dev.warren.broker.BrokerLayout;
import dev.warren.chaos.ChaosEnvironment.Instance;
import dev.warren.testing.PrivateService;
import dev.warren.testing.Proxy;
import dev.warren.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Injects each fault, and ends it again. */
final class FaultInjector {
    private static final List<String> QUEUES = List.of(
            Message.SQL,
            Message.EACH,
            Message.OUTBOX,
            BrokerLayout.shard("ordered", 0),
            BrokerLayout.shard("ordered", 1));

    /**
     * What a fault hit.
     *
     * @param failOver how long the survivors took to make every queue work; null where the fault leaves none
     */
    record Blow(String target, Duration failOver) {
        Blow(String target) {
            this(target, null);
        }
    }

    private final ChaosEnvironment environment;
    private final Probe probe;

    FaultInjector(ChaosEnvironment environment, Probe probe) {
        this.environment = environment;
        this.probe = probe;
    }

    /** Returns at the moment when what it broke is back. */
    Blow strike(Fault fault) throws InterruptedException {
        return switch (fault.kind()) {
            case KILL_INSTANCE -> killInstance(fault.pick(environment.instances));
            case STALL_INSTANCE, FREEZE_INSTANCE -> freeze(fault);
            case ROLLING_RESTART -> restartInTurn();
            case KILL_LEADER -> killLeader(fault.pick(QUEUES));
            case KILL_CLUSTER -> killCluster();
            case MEMORY_ALARM -> raiseAlarm(fault);
            case CUT_BROKER -> breakNetwork(fault, one -> one.toBroker().stream(), Proxy::refuse);
            case SILENT_BROKER -> breakNetwork(fault, one -> one.toBroker().stream(), Proxy::silence);
            case CRASH_DATABASE -> crashDatabase(fault);
            case READ_ONLY_DATABASE -> forbidWrites(fault);
            case CUT_DATABASE -> breakNetwork(fault, one -> Stream.of(one.toDatabase()), Proxy::refuse);
            case SILENT_DATABASE -> breakNetwork(fault, one -> Stream.of(one.toDatabase()), Proxy::silence);
            case LOST_COMMIT_REPLY -> loseCommitReplies(fault.pick(List.of(true, false)));
        };
    }

    /** After recovery: or each silence would leave its sessions in PostgreSQL for the rest of the run. */
    void tidyUp() {
        environment.instances.forEach(instance -> instance.toDatabase().closeSilenced());
    }

    private Blow killInstance(Instance victim) {
        victim.server().kill();
        Duration failOver = probe.through(environment.instances.stream()
                .filter(one -> !one.equals(victim))
                .toList());
        victim.server().start();
        return new Blow(victim.name(), failOver);
    }

    private Blow freeze(Fault fault) throws InterruptedException {
        Instance victim = fault.pick(environment.instances);
        victim.server().signal("STOP");
        endure(fault);
        victim.server().signal("CONT");
        return new Blow(victim.name());
    }

    private Blow restartInTurn() {
        for (Instance instance : environment.instances) {
            instance.server().stop();
            instance.server().start();
        }
        return new Blow(names(environment.instances));
    }

    private Blow killLeader(String queue) {
        PrivateService leader = environment.cluster.leaderOf(queue);
        Cluster.kill(leader);
        Duration failOver = environment.cluster.nodes.size() > 2 ? probe.through(environment.instances) : null;
        leader.start();
        return new Blow(leader.directory().getFileName().toString(), failOver);
    }

    private Blow killCluster() {
        environment.cluster.nodes.forEach(Cluster::kill);
        environment.cluster.restart();
        return new Blow("every node");
    }

    private Blow raiseAlarm(Fault fault) throws InterruptedException {
        PrivateService node = fault.pick(environment.cluster.nodes);
        node.ctl("set_vm_memory_high_watermark", "0.00001");
        endure(fault);
        node.ctl("set_vm_memory_high_watermark", "0.6");
        return new Blow(node.directory().getFileName().toString());
    }

    private Blow breakNetwork(Fault fault, Function<Instance, Stream<Proxy>> route, Consumer<Proxy> damage)
            throws InterruptedException {
        List<Instance> all = environment.instances;
        List<Instance> victims = fault.pick(List.of(all, all, all.subList(0, 1), all.subList(1, 2)));
        victims.stream().flatMap(route).forEach(damage);
        endure(fault);
        victims.stream().flatMap(route).forEach(Proxy::restore);
        return new Blow(names(victims));
    }

    private Blow crashDatabase(Fault fault) throws InterruptedException {
        Cluster.kill(environment.postgres);
        endure(fault);
        environment.postgres.start();
        return new Blow("postgres");
    }

    private Blow forbidWrites(Fault fault) throws InterruptedException {
        setReadOnly("on");
        endure(fault);
        setReadOnly("off");
        return new Blow("postgres");
    }

    private void setReadOnly(String value) {
        environment.database().execute("alter system set default_transaction_read_only = " + value);
        environment.database().execute("select pg_reload_conf()");
    }

    /** Probes keep handlers committing until each instance has been hit. */
    private Blow loseCommitReplies(boolean ofGroup) {
        environment.instances.forEach(instance -> instance.toDatabase().loseReplyTo(new HandlersCommit(ofGroup)));
        Waiting.patiently()
                .alias("a commit's reply is lost")
                .pollInterval(Duration.ofMillis(200))
                .until(() -> {
                    boolean lost = environment.instances.stream()
                            .allMatch(one -> one.toDatabase().replyWasLost());
                    if (!lost) {
                        probe.send(environment.instances);
                    }
                    return lost;
                });
        return new Blow(names(environment.instances));
    }

    /** The fault's length is its definition, and no condition to wait for. */
    private static void endure(Fault fault) throws InterruptedException {
        Thread.sleep(fault.lasts().toMillis());
    }

    private static String names(List<Instance> instances) {
        return instances.stream().map(Instance::name).collect(Collectors.joining(" and "));
    }
}
