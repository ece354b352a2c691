package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.config.QueueSettings;
import dev.warren.consumer.Case.Fate;
import dev.warren.handler.BatchHandler;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.store.Database;
import dev.warren.store.Sql;
import dev.warren.telemetry.Traces;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One transaction for one group of messages: claim, handle, record. It changes nothing outside itself and the database. */
final class Round implements Database.Work {
    final List<Case> cases;
    final Deadline deadline = new Deadline();

    private final QueueSettings queue;
    private final Handler handler;
    private final int turns;
    private final Admission admission;
    private final Recording recording;
    private final Toolkit kit;
    private final Map<Case, Traces.Processing> spans = new ConcurrentHashMap<>();
    private final long startedAt = System.nanoTime();

    private volatile List<Case> running = List.of();
    private volatile @Nullable Case current;
    private Outcome.@Nullable Failed failure;
    private Recording.@Nullable Written written;
    private @Nullable Sql sql;
    private boolean recordingBegan;

    Round(
            List<Item> items,
            QueueSettings queue,
            Handler handler,
            int turns,
            Admission admission,
            Recording recording,
            Toolkit kit) {
        this.cases = items.stream().map(Case::new).toList();
        this.queue = queue;
        this.handler = handler;
        this.turns = turns;
        this.admission = admission;
        this.recording = recording;
        this.kit = kit;
    }

    @Override
    public boolean run(Sql connection) throws Exception {
        sql = connection;
        // The deadline covers only the handler, and one connection can go silent while the probe's works.
        connection.waitForRepliesAtMost(queue.timeout().plus(Deadline.GRACE.multipliedBy(2)));
        admission.admit(connection, cases);
        if (turns < cases.size()) {
            Admission.ration(cases, turns);
        }
        List<Case> admitted = cases.stream().filter(one -> one.fate == Fate.RUN).toList();
        if (!admitted.isEmpty() && !handle(connection, admitted)) {
            return false;
        }
        recordingBegan = true;
        written = recording.record(connection, cases);
        return true;
    }

    /** The cases that were given to the handler. */
    List<Case> running() {
        return running;
    }

    /** The case that the handler had when things went wrong, if it had only one. */
    @Nullable
    Case blamed() {
        return current;
    }

    /** What the handler said, where that is why the transaction rolled back. */
    Outcome.@Nullable Failed failure() {
        return failure;
    }

    Recording.Written written() {
        return requireNonNull(written);
    }

    /** Whether the transaction failed in Warren's own statements, and so says nothing about any message. */
    boolean failedOnItsOwn() {
        return running.isEmpty() || (recordingBegan && written == null) || handler.outsideOnly();
    }

    boolean connectionWasAborted() {
        return sql != null && sql.aborted();
    }

    Duration took() {
        return Duration.ofNanos(System.nanoTime() - startedAt);
    }

    Finding finding(Case one, Outcome outcome) {
        return new Finding(outcome, null, took(), one.attemptsSoFar());
    }

    void endSpans(boolean committed) {
        spans.forEach((one, span) -> span.end(!committed ? "rollback" : one.handled() ? null : "failed"));
    }

    /** Gives false if the transaction has to roll back. */
    private boolean handle(Sql connection, List<Case> admitted) throws Exception {
        running = admitted;
        Instant endsAt = Instant.now().plus(queue.timeout());
        deadline.start(connection, queue.timeout());
        try {
            if (handler.outsideOnly()) {
                handleOutside(admitted.get(0), endsAt);
                return true;
            }
            if (!(handler instanceof BatchHandler set
                    ? handleTogether(set, admitted, endsAt)
                    : handleEach(admitted, endsAt))) {
                return false;
            }
            if (kit.transactions.getRollbackOnly()) {
                return false;
            }
            if (!(handler instanceof BatchHandler)) {
                kit.persistence.flush();
            }
            // After a swallowed SQLException, COMMIT would roll back and report success; any statement fails instead.
            // This one also brings deferred constraints forward, whose error the container would not pass on.
            connection.execute("set constraints all immediate");
        } finally {
            deadline.stop();
        }
        return deadline.state() == Deadline.State.ON_TIME;
    }

    /** There is nothing to roll back, so a failure and its progress are stored while the id is still claimed. */
    private void handleOutside(Case one, Instant endsAt) {
        Outcome outcome = call(one, endsAt);
        // Being stopped is no failure of the message's. But progress has to be stored, even at the price of an attempt.
        if (outcome instanceof Outcome.Failed failed
                && failed.progress() == null
                && deadline.state() == Deadline.State.CANCELLED) {
            outcome = new Outcome.Outage("Warren is stopping");
        }
        one.conclude(finding(one, outcome));
    }

    private boolean handleEach(List<Case> admitted, Instant endsAt) {
        for (Case one : admitted) {
            Outcome outcome = call(one, endsAt);
            if (outcome instanceof Outcome.Failed failed) {
                failure = failed;
            }
            if (outcome instanceof Outcome.Failed
                    || kit.transactions.getRollbackOnly()
                    || deadline.state() != Deadline.State.ON_TIME) {
                return false;
            }
            one.conclude(finding(one, outcome));
        }
        current = null;
        return true;
    }

    private boolean handleTogether(BatchHandler set, List<Case> admitted, Instant endsAt) throws Exception {
        admitted.forEach(this::span);
        List<Outcome> outcomes =
                set.handleAll(admitted.stream().map(one -> job(one, endsAt)).toList());
        for (int i = 0; i < admitted.size(); i++) {
            Case one = admitted.get(i);
            if (queue.ordered() && admitted.size() > 1 && !(outcomes.get(i) instanceof Outcome.Handled)) {
                current = one; // later messages with its key have run, and must not stand
                return false;
            }
            one.conclude(finding(one, outcomes.get(i)));
        }
        return true;
    }

    private Outcome call(Case one, Instant endsAt) {
        current = one;
        try {
            return span(one).call(() -> handler.handle(job(one, endsAt)));
        } catch (Exception e) {
            return Outcome.thrown(e);
        }
    }

    private Traces.Processing span(Case one) {
        Traces.Processing span = kit.traces.process(queue.name(), one.id, one.attemptsSoFar() + 1, one.envelope);
        spans.put(one, span);
        return span;
    }

    private InboundMessage job(Case one, Instant endsAt) {
        return new InboundMessage(
                queue.name(),
                one.id,
                one.key,
                one.envelope,
                one.attemptsSoFar() + 1,
                one.row == null ? null : one.row.progress(),
                endsAt);
    }
}
