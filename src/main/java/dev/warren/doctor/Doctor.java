package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Declarations;
import dev.warren.config.Destinations;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Audits the broker. However many callers ask, it is read by one at a time, with a pause in between. */
@Singleton
public class Doctor {
    private static final Duration MAX_AGE = Duration.ofSeconds(5);

    /** Longer, since every open overview keeps asking. */
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(20);

    /** All that outlives a snapshot, which can be large. */
    private record SharedResult(List<RuleResult> results, BrokerSnapshot ownQueues, Instant at) {}

    private final CachedValue<SharedResult> latest;

    @Inject
    public Doctor(Settings settings) {
        ManagementClient client = new ManagementClient(settings);
        String virtualHost = settings.brokers().get(0).virtualHost();
        latest = new CachedValue<>(() -> {
            Instant at = Instant.now();
            BrokerSnapshot broker = SnapshotReader.read(client);
            return new SharedResult(
                    Rules.apply(broker, Thresholds.DEFAULT),
                    broker.onlyQueues(queue -> queue.virtualHost().equals(virtualHost)),
                    at);
        });
    }

    /** Does not throw if the broker fails: what cannot be seen is unchecked. */
    public Report examine(Stream<QueueSettings> queues, Declarations declarations, Destinations allowed) {
        return examine(expected(queues, declarations), allowed);
    }

    /** Reads the broker unless it was read lately, and returns when that was. */
    public Instant refresh() {
        return latest.get(REFRESH_INTERVAL).at();
    }

    /** Does not wait for the broker. Empty if it has never been read. */
    public Optional<Report> lastReport(Stream<QueueSettings> queues, Declarations declarations, Destinations allowed) {
        return latest.last().map(shared -> report(shared, expected(queues, declarations), allowed));
    }

    Report examine(Collection<ExpectedQueue> expected, Destinations allowed) {
        return report(latest.get(MAX_AGE), expected, allowed);
    }

    private static List<ExpectedQueue> expected(Stream<QueueSettings> queues, Declarations declarations) {
        return queues.flatMap(queue -> ExpectedQueue.of(queue, declarations.arguments(queue)))
                .toList();
    }

    /** Unless all queues are allowed, the rules run on those alone, so that no finding can tell of anything else. */
    private static Report report(SharedResult shared, Collection<ExpectedQueue> expected, Destinations allowed) {
        BrokerSnapshot own =
                shared.ownQueues().onlyQueues(queue -> allowed.hasQueue(BrokerLayout.logicalName(queue.name())));
        List<RuleResult> results =
                new ArrayList<>(allowed.hasAllQueues() ? shared.results() : Rules.apply(own, Thresholds.DEFAULT));
        results.add(QueueArguments.compare(expected, own.queues()));
        return RuleResult.report(results, shared.at());
    }
}
