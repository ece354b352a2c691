package dev.warren.console;

import dev.warren.operations.OperationException;
import dev.warren.store.DatabaseException;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads for the parts of a page that can be left out while the database is down. */
final class Stored {
    private Stored() {}

    static <T> Optional<T> ifReachable(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (OperationException.Unavailable | DatabaseException e) {
            if (e instanceof DatabaseException && !DatabaseException.looksLikeOutage(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
