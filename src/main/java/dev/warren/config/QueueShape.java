package dev.warren.config;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a queue is declared in the broker. */
public record QueueShape(
        boolean classic,
        @Nullable Integer maxLength,
        @Nullable Duration ttl,
        @Nullable Integer priorities,
        boolean lazy,
        @Nullable Duration expires,
        boolean autoDelete,
        boolean exclusive,
        int shards) {

    public static final int MAX_SHARDS = 64;

    static QueueShape read(SettingsSection keys) {
        Optional<Integer> priorities = keys.integer("priorities", 2, 5);
        Optional<Duration> expires = keys.duration("expires");
        boolean lazy = keys.flag("lazy", false);
        boolean autoDelete = keys.flag("auto-delete", false);
        boolean exclusive = keys.flag("exclusive", false);
        boolean needsClassic = priorities.isPresent() || expires.isPresent() || lazy || autoDelete || exclusive;
        boolean classic =
                keys.choice("type", "quorum", "classic").map("classic"::equals).orElse(needsClassic);
        if (needsClassic && !classic) {
            throw keys.bad("type", "classic, or left out, with priorities, lazy, expires, auto-delete or exclusive");
        }
        QueueShape shape = new QueueShape(
                classic,
                keys.integer("max-length", 1, Integer.MAX_VALUE).orElse(null),
                keys.duration("ttl").orElse(null),
                priorities.orElse(null),
                lazy,
                expires.orElse(null),
                autoDelete,
                exclusive,
                keys.integer("shards", 1, MAX_SHARDS).orElse(1));
        if (shape.temporary() && shape.sharded()) {
            throw keys.bad(
                    "shards", "1 with expires, auto-delete or exclusive: the broker would delete shards one by one");
        }
        return shape;
    }

    /** The broker deletes such a queue, with its messages, when nobody consumes it. */
    public boolean temporary() {
        return expires != null || autoDelete || exclusive;
    }

    public boolean sharded() {
        return shards > 1;
    }
}
