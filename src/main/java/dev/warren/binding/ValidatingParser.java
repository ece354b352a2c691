package dev.warren.binding;

import dev.warren.message.JsonScanner;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.stream.JsonParser.Event;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Checks each token against its {@link Schema} on its way to JSON-B, and respells it so that JSON-B reads it exactly. */
final class ValidatingParser extends JsonScanner {
    /** An open object or array, and the position in it. */
    private static final class Level {
        final Schema.Members members;

        @Nullable
        String name;

        int index = -1;

        Level(Schema.Members members) {
            this.members = members;
        }
    }

    private final Type type;
    private final Schema root;
    private final Lock numberFormats;
    private final List<Level> levels = new ArrayList<>();
    private boolean locked;

    /** Kept because JSON-B wraps it, and an application's deserializer may swallow it. */
    private @Nullable UnreadableMessage failure;

    ValidatingParser(String json, Type type, Schema root, Lock numberFormats) {
        super(json);
        this.type = type;
        this.root = root;
        this.numberFormats = numberFormats;
    }

    @Override
    public Event next() {
        try {
            Event event = super.next();
            switch (event) {
                case KEY_NAME -> checkName();
                case END_OBJECT, END_ARRAY -> leave().members.end(levels.isEmpty());
                default -> checkValue(event);
            }
            return currentEvent();
        } catch (Mismatch e) {
            throw record(unreadable(subject() + " " + e.getMessage()));
        } catch (UnreadableMessage e) {
            throw record(e);
        }
    }

    @Override
    protected void skipContainer() {
        try {
            super.skipContainer();
        } catch (UnreadableMessage e) {
            throw record(e);
        }
        leave();
    }

    /** Returns what JSON-B built, if that is the whole body. */
    Object finish(@Nullable Object value) {
        // Yasson returns whatever JsonValue it finds, also an array for a JsonObject.
        boolean otherClass = type instanceof Class<?> wanted && !wanted.isPrimitive() && !wanted.isInstance(value);
        if (failure != null || value == null || otherClass || hasNext()) {
            throw record(unreadable("it is not exactly one value of that type."));
        }
        expectEnd();
        return value;
    }

    /** The error for an exception from JSON-B, or from a constructor, setter or adapter that it called. */
    UnreadableMessage failure(String reason) {
        return record(unreadable(subject() + " was refused: " + reason));
    }

    @Override
    public void close() {
        if (locked) {
            locked = false;
            numberFormats.unlock();
        }
        super.close();
    }

    private void checkName() {
        Level level = levels.get(levels.size() - 1);
        level.name = getString();
        replace(Event.KEY_NAME, level.members.name(level.name));
    }

    private void checkValue(Event event) {
        Schema schema = root;
        if (!levels.isEmpty()) {
            Level level = levels.get(levels.size() - 1);
            level.index++;
            schema = level.members.next();
        }
        schema = schema.select(this);
        switch (event) {
            case START_OBJECT, START_ARRAY -> {
                Schema.Members members = event == Event.START_OBJECT ? schema.object() : schema.array();
                if (members == null) {
                    throw Mismatch.of(schema, event == Event.START_OBJECT ? "an object" : "an array");
                }
                levels.add(new Level(members));
            }
            case VALUE_NULL -> {
                if (levels.isEmpty() || schema.primitive()) {
                    throw Mismatch.of(schema, "null");
                }
            }
            case VALUE_TRUE -> checkScalar(schema, event, "true");
            case VALUE_FALSE -> checkScalar(schema, event, "false");
            default -> checkScalar(schema, event, getString());
        }
    }

    private void checkScalar(Schema schema, Event event, String text) {
        String exact = schema.scalar(event, text);
        if (exact == null) {
            String shown = Texts.wellFormed(text) ? Texts.clip(text, 60) : "half of a surrogate pair";
            throw Mismatch.of(schema, event == Event.VALUE_STRING ? '"' + shown + '"' : shown);
        }
        boolean formatted = schema instanceof FormattedNumberSchema;
        if (formatted && !locked) {
            numberFormats.lock();
            locked = true;
        }
        replace(formatted ? Event.VALUE_STRING : event, exact);
    }

    private Level leave() {
        return levels.remove(levels.size() - 1);
    }

    private String subject() {
        List<Object> path = new ArrayList<>();
        for (Level level : levels) {
            if (level.name != null || level.index >= 0) {
                path.add(level.name != null ? level.name : level.index);
            }
        }
        return Mismatch.subject(path);
    }

    private UnreadableMessage unreadable(String why) {
        return new UnreadableMessage("The body cannot be read as " + JavaType.of(type) + ": " + why);
    }

    private UnreadableMessage record(UnreadableMessage error) {
        if (failure == null) {
            failure = error;
        }
        return failure;
    }
}
