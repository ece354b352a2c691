package dev.warren.message;

import dev.warren.config.QueueSettings;
import dev.warren.config.ValueSource;
import org.jspecify.annotations.Nullable;

/** Finds a message's id and key where its queue's settings say. Publisher and consumer must agree, so both ask here. */
public final class MessageIdentity {
    private MessageIdentity() {}

    /**
     * The id, or null for a message without one on a queue that has no {@code id} setting.
     *
     * @throws UnreadableMessage if the queue names an id that the message does not have
     */
    public static @Nullable String id(Envelope envelope, QueueSettings queue) {
        String id = envelope.value(queue.id());
        if (id == null && queue.id().kind() != ValueSource.Kind.MESSAGE_ID) {
            throw missing("id", queue, queue.id());
        }
        return id;
    }

    /**
     * The key, which only an ordered queue insists on.
     *
     * @throws UnreadableMessage if the queue is ordered and the message has no key
     */
    public static @Nullable String key(Envelope envelope, QueueSettings queue) {
        if (!queue.ordered()) {
            return keyIfAny(envelope, queue);
        }
        String key = envelope.value(queue.key());
        if (key == null) {
            throw missing("key", queue, queue.key());
        }
        return key;
    }

    public static @Nullable String keyIfAny(Envelope envelope, QueueSettings queue) {
        try {
            return envelope.value(queue.key());
        } catch (UnreadableMessage notJson) {
            return null;
        }
    }

    /** The header in which a key that is given beside the body travels. */
    public static String keyHeader(QueueSettings queue) {
        return queue.key().kind() == ValueSource.Kind.HEADER ? queue.key().path() : Headers.KEY;
    }

    private static UnreadableMessage missing(String what, QueueSettings queue, ValueSource source) {
        return new UnreadableMessage("The message has no " + what + ". The queue " + queue.name() + " takes it from "
                + source + ", which must be a number or text that is not empty.");
    }
}
