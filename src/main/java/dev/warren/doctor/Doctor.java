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
import java.util.stream.Stream;

/** Audits the broker. However many callers ask, it is read by one at a time, with a pause in between. */
@Singleton
public class Doctor {
    private static final Duration MAX_AGE = Duration.ofSeconds(5);

    /** All that outlives a snapshot, which can be large. */
    private record SharedResult(List<RuleResult> results, BrokerSnapshot ownQueues, Instant at) {}

    private final CachedValue<SharedResult> latest;

    @Inject
    public Doctor(Settings settings) {
        ManagementClient client = new ManagementClient(settings);
        String virtualHost = settings.brokers().get(0).virtualHost();
        latest = new CachedValue<>(MAX_AGE, () -> {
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
        return examine(
                queues.flatMap(queue -> ExpectedQueue.of(queue, declarations.arguments(queue)))
                        .toList(),
                allowed);
    }

    Report examine(Collection<ExpectedQueue> expected) {
        return examine(expected, Destinations.ALL);
    }

    /** Unless all queues are allowed, the rules run on those alone, so that no finding can tell of anything else. */
    Report examine(Collection<ExpectedQueue> expected, Destinations allowed) {
        SharedResult shared = latest.get();
        BrokerSnapshot own =
                shared.ownQueues().onlyQueues(queue -> allowed.hasQueue(BrokerLayout.logicalName(queue.name())));
        List<RuleResult> results =
                new ArrayList<>(allowed.hasAllQueues() ? shared.results() : Rules.apply(own, Thresholds.DEFAULT));
        results.add(QueueArguments.compare(expected, own.queues()));
        return RuleResult.report(results, shared.at());
    }
}
