package dev.warren.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureLogTest {
    private final List<String> entries = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final FailureLog log = new FailureLog(logger(), () -> now);

    @Test
    void aCauseIsLoggedOnceAMinuteWithItsFramesAndWithoutItsMessages() {
        Exception thrown = new IllegalStateException("secret", new SQLException("secret", "23505"));
        IntStream.range(0, 120).forEach(i -> log.log("message " + i, "failed", thrown));
        assertThat(entries)
                .singleElement()
                .asString()
                .contains(
                        "message 0: failed",
                        "IllegalStateException",
                        "SQLSTATE 23505",
                        "at dev.warren.telemetry.FailureLogTest")
                .doesNotContain("secret");

        now = now.plusSeconds(60);
        log.log("last", "failed", thrown);
        assertThat(entries.get(1)).contains("last: failed (and 119 more like it)");
    }

    @Test
    void eachCauseHasAnEntryOfItsOwnUpToALimit() {
        log.log("a", "failed", new IllegalStateException());
        log.log("a", "failed", new IllegalArgumentException());
        assertThat(entries).hasSize(2);
        IntStream.range(0, 5_000).forEach(i -> log.log("a", "cause " + i, null));
        assertThat(entries).hasSize(20);
    }

    @Test
    void inFullEachFailureIsLoggedWithItsMessagesAndWithoutControlCharacters() {
        Exception thrown = new IllegalStateException("outer\u001b[2J\n[INFO] forged", new SQLException("inner"));
        IntStream.range(0, 30).forEach(i -> log.logInFull("message " + i, "failed", thrown));

        assertThat(entries).hasSize(30);
        assertThat(entries.get(29))
                .contains(
                        "message 29: failed", "outer [2J\n    [INFO] forged", "SQLException: inner", "\tat dev.warren");
    }

    private Logger logger() {
        Logger logger = Logger.getAnonymousLogger();
        logger.setFilter(entry -> !entries.add(new SimpleFormatter().format(entry)));
        return logger;
    }
}
