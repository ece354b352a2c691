package dev.warren.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param total of the whole list
 * @param next the cursor of the following page; null on the last
 */
public record Page<T>(List<T> items, long total, @Nullable String next) {
    /**
     * Which page is wanted.
     *
     * @param cursor a page's {@code next}; empty for the first page
     */
    public record Request(String cursor, int limit) {
        public static Request first(int limit) {
            return new Request("", limit);
        }
    }

    public static final class InvalidCursorException extends RuntimeException {
        private static final long serialVersionUID = 1;

        InvalidCursorException() {
            super("The cursor is not one that this list returned as \"next\".");
        }
    }
}
