package dev.warren.client;

import org.jspecify.annotations.Nullable;

/** A call to Warren did not succeed. */
public class WarrenException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String problem;

    WarrenException(int status, String problem, String detail, @Nullable Throwable cause) {
        super(detail, cause);
        this.status = status;
        this.problem = problem;
    }

    /** The HTTP status, or 0 if there was no answer. */
    public int status() {
        return status;
    }

    /**
     * The word that ends the problem's type, such as {@code unroutable}. The client's own are {@code unreachable},
     * {@code no-answer}, and {@code unexpected} for an answer that is not Warren's.
     */
    public String problem() {
        return problem;
    }
}
