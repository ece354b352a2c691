package dev.warren.client;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks dead letters. They must match all that is set, so a new filter matches every one. */
public final class DeadLetterFilter {
    @QueryParam("queue")
    private @Nullable String queue;

    @QueryParam("reason")
    private @Nullable String reason;

    @QueryParam("group")
    private @Nullable String group;

    @QueryParam("since")
    private @Nullable Instant since;

    @QueryParam("until")
    private @Nullable Instant until;

    @QueryParam("text")
    private @Nullable String text;

    @QueryParam("type")
    private @Nullable String type;

    /** Like the other setters, it refuses null, which would widen a replay or a discard. */
    public DeadLetterFilter queue(String name) {
        queue = requireNonNull(name, "queue");
        return this;
    }

    public DeadLetterFilter reason(String word) {
        reason = requireNonNull(word, "reason");
        return this;
    }

    public DeadLetterFilter group(String id) {
        group = requireNonNull(id, "group");
        return this;
    }

    public DeadLetterFilter since(Instant time) {
        since = requireNonNull(time, "since");
        return this;
    }

    public DeadLetterFilter until(Instant time) {
        until = requireNonNull(time, "until");
        return this;
    }

    /** Looked for in the id, the error and the body. */
    public DeadLetterFilter text(String words) {
        text = requireNonNull(words, "text");
        return this;
    }

    /** The whole message type. */
    public DeadLetterFilter type(String name) {
        type = requireNonNull(name, "type");
        return this;
    }

    Map<String, @Nullable Object> members() {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        members.put("queue", queue);
        members.put("reason", reason);
        members.put("group", group);
        members.put("since", since);
        members.put("until", until);
        members.put("text", text);
        members.put("type", type);
        return members;
    }
}
