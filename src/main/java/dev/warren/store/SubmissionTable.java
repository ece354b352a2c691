package dev.warren.store;

import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The console forms that have been posted, so that no instance acts on one twice. */
public final class SubmissionTable {
    /** Longer than a login, and so than any form, lasts. */
    static final Duration FORM_LIFETIME = Duration.ofDays(1);

    /** The page that a form led to, and what it said there. */
    public record Redirect(String location, @Nullable String notice) {}

    private SubmissionTable() {}

    /** Returns whether the caller is the first. */
    public static boolean claim(Sql sql, UUID id) {
        return sql.execute("insert into warren.submission (id) values (?) on conflict do nothing", id) > 0;
    }

    public static Optional<Redirect> result(Sql sql, UUID id) {
        return sql.first(
                "select * from warren.submission where id = ? and location is not null", Rows.as(Redirect.class), id);
    }

    public static int complete(Sql sql, UUID id, Redirect result) {
        return sql.execute(
                "update warren.submission set location = ?, notice = ?::text where id = ?",
                result.location(),
                result.notice(),
                id);
    }

    public static int release(Sql sql, UUID id) {
        return sql.execute("delete from warren.submission where id = ?", id);
    }
}
