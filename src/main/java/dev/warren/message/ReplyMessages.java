package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import java.util.Map;
import java.util.UUID;

/** The three kinds of reply: a handler's value, the news that there is none, and a dead letter's error. */
public final class ReplyMessages {
    /** Says which kind it is. A reply from another framework lacks it, and is a value. */
    static final String KIND = "warren-reply";

    static final String APP_ID = "warren";

    public static final String DEAD_LETTER_ID = "warren-dead-letter-id";

    public static final Envelope NONE = of(new AMQP.BasicProperties.Builder().headers(Map.of(KIND, "none")), "");

    private ReplyMessages() {}

    /** Its content type is neither JSON nor text, which a requester's converter might take for a value. */
    public static Envelope failure(UUID deadLetterId, String error) {
        return of(
                new AMQP.BasicProperties.Builder()
                        .contentType("application/vnd.warren.failure")
                        .headers(Map.of(KIND, "failed", DEAD_LETTER_ID, deadLetterId.toString())),
                error);
    }

    public static Envelope value(Envelope content) {
        return content.withHeader(KIND, "value");
    }

    public static boolean isNone(Envelope reply) {
        return "none".equals(reply.header(KIND));
    }

    public static boolean isFailure(Envelope reply) {
        return "failed".equals(reply.header(KIND));
    }

    /** An application that passes a reply on may copy its headers, but cannot set the app id. */
    public static boolean isReply(Envelope message) {
        return APP_ID.equals(message.properties().getAppId()) && message.header(KIND) != null;
    }

    private static Envelope of(AMQP.BasicProperties.Builder properties, String body) {
        return new Envelope("", "", properties.build(), body.getBytes(UTF_8));
    }
}
