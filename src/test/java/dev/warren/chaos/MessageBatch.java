package dev.warren.chaos;

import com.rabbitmq.client.AMQP;
import java.util.List;

/** Messages for one queue that are sent together, and again together until all are accepted. */
record MessageBatch(Way way, List<Message> messages) {
    enum Way {
        SINGLE,
        BATCH,
        PACK,
        AMQP,
        /** Like {@link #AMQP}, but to the ordered queue's exchange rather than by its name. */
        AMQP_TO_SHARDS;

        boolean isHttp() {
            return this != AMQP && this != AMQP_TO_SHARDS;
        }
    }

    Message first() {
        return messages.get(0);
    }
}
