package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerQueue;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import dev.warren.consumer.Case.Fate;
import dev.warren.handler.Handler;
import dev.warren.handler.Outcome;
import dev.warren.message.Texts;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.HeldMessages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a queue's messages through its handler, a {@link Round} at a time, and acts on how each round ended. */
final class HandlerProcessor implements Processor {
    /** A message that breaks its connection every time, while the database is well, has to spend attempts in the end. */
    private static final int MOST_FREE_RETRIES = 5;

    private static final int LARGEST_GROUP = 500;

    /** Each key takes an entry in PostgreSQL's lock table, which is sized for 64 a connection. */
    private static final int LARGEST_ORDERED_GROUP = 100;

    private static final Duration SLOW_GROUP = Duration.ofSeconds(1);

    private final QueueSettings queue;
    private final Handler handler;
    private final Admission admission;
    private final Recording recording;
    private final Pace pace;
    private final BrokerQueue lane;
    private final Tally tally;
    private final Toolkit kit;
    private final Groups groups = new Groups();
    private final int largestGroup;
    private int groupSize;

    /** Runs of the handler that the pace has granted, and that have not been used. */
    private int turns;

    private boolean holdsSuspects;
    private volatile @Nullable Round round;

    HandlerProcessor(QueueSettings queue, Handler handler, BrokerQueue lane, Pace pace, Tally tally, Toolkit kit) {
        this.queue = queue;
        this.handler = handler;
        this.admission = new Admission(queue, kit.inbox);
        this.recording = new Recording(queue, kit.inbox, lane::declaredByWarren, !queue.ordered());
        this.pace = pace;
        this.lane = lane;
        this.tally = tally;
        this.kit = kit;
        largestGroup = !handler.groupCommit() ? 1 : queue.ordered() ? LARGEST_ORDERED_GROUP : LARGEST_GROUP;
        groupSize = Math.min(16, largestGroup);
    }

    @Override
    public int appetite() {
        return groupSize;
    }

    @Override
    public void accept(List<InHand> deliveries) {
        List<Item> items = new ArrayList<>();
        deliveries.forEach(
                delivery -> items.addAll(Item.of(delivery, delivery.received().envelope(), queue)));
        items.forEach(item ->
                item.outOfTurn = lane.breaksOrder(item.envelope.properties().getPriority()));
        groups.add(items);
    }

    @Override
    public boolean busy() {
        return !groups.isEmpty() || round != null;
    }

    @Override
    public Optional<String> step() throws InterruptedException {
        Round abandoned = round;
        if (abandoned != null) {
            return finish(abandoned, new Database.Ending(false, null, false));
        }
        List<Item> group = groups.take(groupSize);
        int allowed = 0;
        try {
            allowed = clear(group);
        } catch (DatabaseException e) {
            return ownFailure(e);
        } finally {
            groups.putBack(group.subList(allowed, group.size()));
        }
        if (allowed == 0) {
            return Optional.empty();
        }
        Round started = new Round(
                group.subList(0, allowed), queue, handler, pace.limits() ? turns : allowed, admission, recording, kit);
        round = started;
        Database.Ending ending = kit.database.attempt(started);
        if (started.deadline.state() == Deadline.State.ABANDONED) {
            throw new Abandoned();
        }
        return finish(started, ending);
    }

    @Override
    public void forgetUnstarted() {
        groups.keepAttempted();
    }

    @Override
    public Optional<String> probe() {
        return groups.isEmpty() || groups.needsHandler()
                ? handler.probe().map(Outcome.Outage::cause)
                : Optional.empty();
    }

    @Override
    public boolean enforceTimeout() {
        Round running = round;
        return running != null && running.deadline.enforce();
    }

    @Override
    public void cancel() {
        Round running = round;
        if (running != null) {
            running.deadline.cancel();
        }
    }

    /** Gives how many of the group may run now. */
    private int clear(List<Item> group) throws InterruptedException {
        Item first = group.get(0);
        int allowed = group.size();
        if (first.finding == null && !first.paced && (first.awaitsTurn || first.alone) && pace.limits()) {
            turns = turns > 0 ? turns : pace.allow(allowed);
            allowed = Math.min(allowed, turns);
        }
        if (allowed == 0 || !first.alone || first.finding != null) {
            return allowed;
        }
        if (!kit.suspects.tryAcquire(250, TimeUnit.MILLISECONDS)) {
            return 0;
        }
        try {
            // Committed first: if this run kills the process, whoever gets the message next charges it the attempt.
            kit.database.transaction(sql -> HeldMessages.markStarted(sql, requireNonNull(first.mark), ThisInstance.ID));
            holdsSuspects = true;
            return 1;
        } finally {
            if (!holdsSuspects) {
                kit.suspects.release();
            }
        }
    }

    private Optional<String> finish(Round ended, Database.Ending ending) {
        round = null;
        if (holdsSuspects) {
            holdsSuspects = false;
            kit.suspects.release();
        }
        ended.endSpans(ending.committed());
        ended.cases.forEach(one -> one.item.awaitsTurn |= one.withoutTurn);
        for (Case one : ended.running()) {
            turns = one.item.paced ? turns : Math.max(0, turns - 1);
            one.item.paced = true;
        }
        if (!ended.running().isEmpty()) {
            tally.handled(ended.running().size(), ended.took());
            groupSize = ended.took().compareTo(SLOW_GROUP) > 0
                    ? Math.max(1, ended.running().size() / 2)
                    : Math.min(largestGroup, 2 * groupSize);
        }
        return ending.committed() ? committed(ended) : rolledBack(ended, ending);
    }

    private Optional<String> committed(Round ended) {
        Recording.Written written = ended.written();
        List<Item> left = new ArrayList<>();
        String outage = null;
        for (Case one : ended.cases) {
            Settlement settlement = written.settlements().get(one);
            Outcome outcome = one.fate == Fate.CONCLUDED && one.finding != null ? one.finding.outcome() : null;
            if (settlement == null) {
                one.item.alone |= one.row != null && one.row.suspect() && one.item.mark != null;
                outage = outcome instanceof Outcome.Outage down ? down.cause() : outage;
                left.add(one.item);
                continue;
            }
            if (one.hasOwnId && one.handled()) {
                one.item.delivery.settleRemembered();
            } else {
                one.item.delivery.settleOne(settlement.reply());
            }
            tally.settled(one.id, settlement);
            if (outcome instanceof Outcome.Handled) {
                pace.succeeded();
            } else if (outcome instanceof Outcome.Failed failure && !failure.permanent()) {
                pace.failedRetryably();
            }
        }
        groups.putBack(left);
        if (written.relayHasWork()) {
            kit.relay.nudge();
        }
        return Optional.ofNullable(outage);
    }

    private Optional<String> rolledBack(Round ended, Database.Ending ending) {
        List<Item> group = ended.cases.stream().map(one -> one.item).toList();
        Deadline.State timing = ended.deadline.state();
        if (timing == Deadline.State.CANCELLED || (ended.failedOnItsOwn() && timing != Deadline.State.ABANDONED)) {
            keepOutsideOutcomes(ended);
            groups.putBack(group);
            if (timing == Deadline.State.CANCELLED && group.get(0).alone) {
                withdrawStart(group.get(0));
            }
            return timing == Deadline.State.CANCELLED ? Optional.empty() : ownFailure(ending.cause());
        }
        Outcome.Failed failure = Rollbacks.explain(ended, ending, queue.timeout());
        if (timing == Deadline.State.ON_TIME
                && Rollbacks.mayBeOutage(ended, ending, failure)
                && (!kit.databaseHealth.check() || ++ended.running().get(0).item.freeRetries <= MOST_FREE_RETRIES)) {
            groups.putBack(group);
        } else if (ended.running().size() > 1) {
            Case blamed = ended.blamed();
            groups.split(group, blamed == null ? null : blamed.item);
        } else {
            Case guilty = ended.running().get(0);
            guilty.item.finding = ended.finding(guilty, failure);
            groups.putBack(group);
        }
        return Optional.empty();
    }

    /** Or the next instance would take the stop for a crash, and charge this message for it. */
    private void withdrawStart(Item suspect) {
        kit.database.transaction(sql -> HeldMessages.markStarted(sql, requireNonNull(suspect.mark), null));
    }

    /** A mail that went out stays sent. Only the record of it is tried again. */
    private void keepOutsideOutcomes(Round ended) {
        for (Case one : ended.running()) {
            if (handler.outsideOnly() && one.finding != null && !(one.finding.outcome() instanceof Outcome.Outage)) {
                one.item.finding = one.finding;
            }
        }
    }

    private Optional<String> ownFailure(@Nullable Throwable cause) {
        if (cause != null && DatabaseException.lostToRival(cause)) {
            return Optional.empty();
        }
        if (!kit.databaseHealth.check()) {
            if (!handler.outsideOnly()) {
                groups.forgetAttempts(); // the handler may have failed for this very reason, and hidden it
            }
            return Optional.empty();
        }
        // The database is well, so it may be one message that cannot be read or stored. The others need not wait for
        // it.
        groups.halveFirst();
        return Optional.of("Warren cannot record its work: "
                + (cause == null ? "the transaction rolled back" : Texts.reason(cause)));
    }
}
