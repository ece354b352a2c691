package dev.warren.doctor;

import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Audits the broker. However many callers ask, it is read by one at a time, with a rest in between. */
@Singleton
public class Doctor {
    private static final Duration REST = Duration.ofSeconds(5);

    /** All that outlives a snapshot, which can be large. */
    private record Examination(List<Verdict> verdicts, Listing ownQueues, Instant at) {}

    private final Cached<Examination> latest;

    @Inject
    public Doctor(Settings settings) {
        ManagementClient client = new ManagementClient(settings);
        String virtualHost = settings.brokers().get(0).virtualHost();
        latest = new Cached<>(REST, () -> {
            Instant at = Instant.now();
            Snapshot broker = SnapshotReader.read(client);
            return new Examination(
                    Rules.apply(broker, Thresholds.DEFAULT),
                    broker.queues().where(queue -> queue.virtualHost().equals(virtualHost)),
                    at);
        });
    }

    /** Never fails for the broker's sake: what cannot be seen is unchecked. */
    public Report examine(Collection<ExpectedQueue> expected) {
        Examination examination = latest.get();
        List<Verdict> verdicts = new ArrayList<>(examination.verdicts());
        verdicts.add(QueueArguments.compare(expected, examination.ownQueues()));
        return Verdict.report(verdicts, examination.at());
    }
}
