package dev.warren.chaos;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import dev.warren.broker.BrokerLayout;
import dev.warren.testing.Waiting;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** One run: it gives each round of faults a share of the messages, strikes while they flow, and then lets the queues drain. */
final class Run {
    /** A wait for messages ends when nothing has moved for this long. */
    private static final Duration STANDSTILL = Duration.ofSeconds(90);

    /** Longer than an instance takes to report what it holds. */
    private static final Duration QUIET = Duration.ofMillis(1500);

    /** How long the last third of a round's messages takes. */
    private static final Duration TRICKLE = Duration.ofSeconds(8);

    private static final List<String> BROKER_QUEUES = Stream.of(
                    Stream.of(ChaosQueue.values()).map(ChaosQueue::toString),
                    Ledger.ONWARD_QUEUES.stream(),
                    Stream.of(BrokerLayout.DEAD),
                    Stream.of(0, 1, 2).map(shard -> BrokerLayout.shard("ordered", shard)))
            .flatMap(names -> names)
            .toList();

    private final Plan plan;
    private final ChaosEnvironment environment;
    private final Traffic traffic;
    private final Ledger ledger;
    private final Probe probe;
    private final int messages;
    private final PrintStream out;
    private final List<Report.Round> rounds = new ArrayList<>();
    private final List<FaultInjector.Injected> faults = new ArrayList<>();

    private Run(Plan plan, ChaosEnvironment environment, Traffic traffic, PrintStream out) {
        this.plan = plan;
        this.environment = environment;
        this.traffic = traffic;
        this.messages = plan.messages();
        this.out = out;
        ledger = new Ledger(environment.postgres);
        probe = new Probe(traffic, ledger, environment, messages, out);
    }

    /** The services keep their data in {@code directory}. All that this starts has stopped when it returns. */
    static Report perform(Plan plan, Path directory, PrintStream out) throws IOException {
        out.printf(
                "Seed %d: %d messages, %d faults in %d rounds, %d RabbitMQ node(s), 2 instances. Starting them.%n",
                plan.seed(),
                plan.messages(),
                plan.faults().size(),
                plan.rounds().size(),
                plan.nodes());
        try (ChaosEnvironment environment = new ChaosEnvironment(directory, plan)) {
            environment.start();
            boolean smallBatches = plan.isSoak() || plan.messages() < 10_000;
            try (Traffic traffic = new Traffic(environment, Workload.of(plan.seed(), plan.messages(), smallBatches))) {
                return new Run(plan, environment, traffic, out).perform();
            }
        }
    }

    private Report perform() {
        long start = System.nanoTime();
        String cutShort = null;
        List<Trend> trends = List.of();
        try {
            if (!plan.faketime().isEmpty()) {
                environment.instances.forEach(this::printClock);
            }
            probe.through(environment.instances);
            if (plan.isSoak()) {
                trends = new Soak(environment, traffic, ledger, out).perform(plan);
            }
            injectAll(new Random(plan.seed()));
            drain();
            traffic.collectReplies();
        } catch (Exception | AssertionError e) {
            Thread.interrupted(); // or the services could not be stopped
            cutShort = e.toString();
        }
        return new Report(
                plan.seed(),
                new MessageAudit(
                        List.copyOf(traffic.accepted()),
                        ledger.stored(),
                        new MessageAudit.Observed(traffic.replies(), environment.receivers.receipts(), faults)),
                rounds,
                trends,
                traffic.repeats(),
                ledger.strayAttempts(),
                Duration.ofNanos(System.nanoTime() - start),
                cutShort);
    }

    private void printClock(ChaosEnvironment.Instance instance) {
        String date = instance.server().api().get("/api/status").header("Date");
        Duration ahead = Duration.between(Instant.now(), RFC_1123_DATE_TIME.parse(date, Instant::from));
        out.printf("The clock of %s is off by %d minutes.%n", instance.name(), Math.round(ahead.toSeconds() / 60.0));
    }

    private void injectAll(Random random) throws Exception {
        int count = plan.rounds().size();
        for (int i = 0; i < count; i++) {
            long from = (long) messages * i / count;
            long to = (long) messages * (i + 1) / count;
            long burst = (to - from) * 2 / 3;
            // The faults come in the middle of a burst, when producers and handlers all have work in hand.
            long strikeAt = from + (long) (burst * random.nextDouble(0.3, 0.7));
            traffic.release(from + burst, to, TRICKLE);
            awaitProduced(strikeAt);
            out.printf(
                    "Round %d of %d, at %tT, after %d messages%n",
                    i + 1,
                    count,
                    LocalTime.now(ZoneId.systemDefault()),
                    traffic.accepted().size());
            FaultInjector injector =
                    new FaultInjector(environment, probe, plan.rounds().get(i));
            List<FaultInjector.Injected> injected = injector.injectAll();
            faults.addAll(injected);
            injected.forEach(fault -> out.printf(
                    "  %-19s %7s  %s%n",
                    fault.kind(), Report.seconds(Duration.between(fault.began(), fault.ended())), fault.target()));
            Duration recovery = probe.through(environment.instances);
            rounds.add(new Report.Round(injected, recovery));
            out.printf("  %-19s %7s%n", "recovery", Report.seconds(recovery));
            injector.tidyUp();
        }
    }

    private void awaitProduced(long count) throws Exception {
        awaitWhileMoving(
                "the producers",
                () -> traffic.produced() >= count,
                () -> traffic.accepted().size());
    }

    /** Until nothing is left anywhere that could still take effect, be it a first time or a second. */
    private void drain() throws Exception {
        out.println("Waiting for the queues to empty.");
        traffic.release(messages, messages, TRICKLE);
        awaitProduced(messages);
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
                        .filter(queue -> !queue.getString("name").equals(ChaosQueue.REPLIES))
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
