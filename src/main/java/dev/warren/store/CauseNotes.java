package dev.warren.store;

import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What operators have noted on causes of dead letters. A note outlasts them, in case the cause comes back. */
public final class CauseNotes {
    public record Note(String text, String user, Instant at) {}

    private CauseNotes() {}

    /** Replaces the group's note or, for a null text, removes it. */
    public static void set(Sql sql, String group, String user, @Nullable String text) {
        long id = HexFormat.fromHexDigitsToLong(group);
        if (text == null) {
            sql.execute("delete from warren.cause_note where cause_group = ?", id);
        } else {
            sql.execute("""
                    insert into warren.cause_note (cause_group, text, actor) values (?, ?, ?)
                    on conflict (cause_group) do update set text = excluded.text, actor = excluded.actor, at = now()
                    """, id, text, user);
        }
    }
}
