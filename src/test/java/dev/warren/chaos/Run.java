package dev.warren.chaos;

import dev.warren.broker.BrokerLayout;
import dev.warren.testing.Waiting;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** One run: it gives each fault a share of the messages, strikes while they flow, and then lets the queues drain. */
final class Run {
    /** A wait for messages ends when nothing has moved for this long. */
    private static final Duration STANDSTILL = Duration.ofSeconds(90);

    /** Longer than an instance takes to report what it holds. */
    private static final Duration QUIET = Duration.ofMillis(1500);

    private static final List<String> BROKER_QUEUES = Stream.concat(
                    Stream.of(
                            Message.SQL, Message.EACH, Message.OUTBOX, Message.ONWARD, Message.ORDERED, "warren.dead"),
                    Stream.of(0, 1, 2).map(shard -> BrokerLayout.shard("ordered", shard)))
            .toList();

    private final ChaosEnvironment environment;
    private final Traffic traffic;
    private final Ledger ledger;
    private final Probe probe;
    private final int messages;
    private final PrintStream out;
    private final List<Report.Recovery> recoveries = new ArrayList<>();

    private Run(ChaosEnvironment environment, Traffic traffic, int messages, PrintStream out) {
        this.environment = environment;
        this.traffic = traffic;
        this.messages = messages;
        this.out = out;
        ledger = new Ledger(environment.database());
        probe = new Probe(traffic, ledger, messages);
    }

    /** The services keep their data in {@code directory}. All that this starts has stopped when it returns. */
    static Report perform(long seed, int messages, List<Fault> faults, int nodes, Path directory, PrintStream out)
            throws IOException {
        out.printf(
                "Seed %d: %d messages, %d faults, %d RabbitMQ node(s), 2 instances. Starting them.%n",
                seed, messages, faults.size(), nodes);
        try (ChaosEnvironment environment = new ChaosEnvironment(directory, nodes)) {
            environment.start();
            try (Traffic traffic = new Traffic(environment, Workload.of(seed, messages))) {
                return new Run(environment, traffic, messages, out).perform(seed, faults);
            }
        }
    }

    private Report perform(long seed, List<Fault> faults) {
        long start = System.nanoTime();
        String cutShort = null;
        try {
            probe.through(environment.instances);
            out.println(Report.Recovery.HEADING);
            strikeAll(faults, new Random(seed));
            drain();
        } catch (Exception | AssertionError e) {
            Thread.interrupted(); // or the services could not be stopped
            cutShort = e.toString();
        }
        return new Report(
                seed,
                new MessageAudit(List.copyOf(traffic.accepted()), ledger.evidence()),
                recoveries,
                traffic.repeats(),
                ledger.strayAttempts(),
                Duration.ofNanos(System.nanoTime() - start),
                cutShort);
    }

    private void strikeAll(List<Fault> faults, Random random) throws Exception {
        FaultInjector injector = new FaultInjector(environment, probe);
        for (int i = 0; i < faults.size(); i++) {
            Fault fault = faults.get(i);
            long from = (long) messages * i / faults.size();
            long to = (long) messages * (i + 1) / faults.size();
            long burst = (to - from) * 2 / 3;
            // The fault comes in the middle of a burst, when producers and handlers all have work in hand.
            long strikeAt = from + (long) (burst * random.nextDouble(0.3, 0.7));
            traffic.release(from + burst, to);
            awaitWhileMoving(
                    "the producers",
                    () -> traffic.produced() >= strikeAt,
                    () -> traffic.accepted().size());
            long struck = System.nanoTime();
            out.printf("%3d/%-3d %-19s", i + 1, faults.size(), fault.kind());
            out.flush();
            FaultInjector.Blow blow = injector.strike(fault);
            Duration lasted = Duration.ofNanos(System.nanoTime() - struck);
            Report.Recovery recovery =
                    new Report.Recovery(fault.kind(), blow, lasted, probe.through(environment.instances));
            injector.tidyUp();
            recoveries.add(recovery);
            out.println(recovery.columns(traffic.accepted().size()));
        }
    }

    /** Until nothing is left anywhere that could still take effect, be it a first time or a second. */
    private void drain() throws Exception {
        out.println("Waiting for the queues to empty.");
        traffic.release(messages, messages);
        awaitWhileMoving(
                "the producers",
                () -> traffic.produced() == messages,
                () -> traffic.accepted().size());
        long effects;
        do {
            awaitWhileMoving("the queues", this::isEmpty, ledger::effects);
            effects = ledger.effects();
            Thread.sleep(QUIET.toMillis());
        } while (!isEmpty() || effects != ledger.effects());
    }

    private boolean isEmpty() {
        return ledger.waiting() == 0
                && BROKER_QUEUES.stream()
                        .allMatch(queue -> environment.cluster.broker().ready(queue) == 0)
                && environment.instances.stream()
                        .flatMap(one -> one.server().api().get("/api/queues").expect(200).items().stream())
                        .allMatch(queue -> queue.getInt("unacked") == 0);
    }

    private void awaitWhileMoving(String what, Callable<Boolean> done, Callable<Number> progress) throws Exception {
        while (true) {
            Number before = progress.call();
            try {
                Waiting.patiently().atMost(STANDSTILL).until(() -> {
                    traffic.check();
                    return done.call();
                });
                return;
            } catch (org.awaitility.core.ConditionTimeoutException slow) {
                if (progress.call().equals(before)) {
                    throw new IllegalStateException("For " + STANDSTILL.toSeconds() + " s " + what
                            + " have stood still, with " + ledger.waiting() + " messages waiting in the database.");
                }
            }
        }
    }
}
