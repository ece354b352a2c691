package dev.warren.chaos;

import dev.warren.chaos.Message.Fate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Picks, from what the JDBC driver sends, the commit of a transaction in which a handler wrote. The driver names COMMIT
 * only once on a connection, so this goes by the request's shape, and rules a rollback out by the messages' fates.
 */
final class HandlersCommit implements Predicate<String> {
    /** Perhaps a Parse; then a Bind without parameters, an Execute that wants no rows, and a Sync. */
    private static final Pattern END =
            Pattern.compile("(?s)(P.{4}S_\\d+\0(COMMIT|ROLLBACK)\0{3})?B.{4}\0S_\\d+\0{7}E.{4}\0{4}\1S.{4}");

    private static final Pattern UNGROUPED = Pattern.compile("each|channel|quote");

    private static final class Transaction {
        boolean wrote;
        boolean unsuitable;
    }

    private final boolean ofGroup;

    /** The proxy reads each connection on a thread of its own. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Transaction> current = ThreadLocal.withInitial(Transaction::new);

    /** With {@code ofGroup} it passes over the queues that have a transaction for each message. */
    HandlersCommit(boolean ofGroup) {
        this.ofGroup = ofGroup;
    }

    @Override
    public boolean test(String request) {
        Transaction transaction = current.get();
        if (END.matcher(request).matches()) {
            current.remove();
            return transaction.wrote && !transaction.unsuitable;
        }
        transaction.wrote |= request.contains(Fate.SUCCEEDS.name());
        transaction.unsuitable |= (ofGroup && UNGROUPED.matcher(request).find())
                || Stream.of(Fate.values()).anyMatch(fate -> fate != Fate.SUCCEEDS && request.contains(fate.name()));
        return false;
    }
}
