package dev.warren.broker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.message.Texts;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Reads the broker's reply out of the exceptions that the client wraps it in. */
public final class BrokerErrors {
    private BrokerErrors() {}

    public static String describe(Throwable thrown) {
        for (Throwable cause : Texts.causes(thrown)) {
            if (cause instanceof ShutdownSignalException signal) {
                if (signal.getReason() instanceof AMQP.Channel.Close close) {
                    return Texts.forLog(close.getReplyText());
                }
                if (signal.getReason() instanceof AMQP.Connection.Close close) {
                    return Texts.forLog(close.getReplyText());
                }
            }
        }
        return Texts.reason(thrown);
    }

    /** The code with which the broker closed the channel, or 0 if that is not what happened. */
    static int channelCode(Throwable thrown) {
        for (Throwable cause : Texts.causes(thrown)) {
            if (cause instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close) {
                return close.getReplyCode();
            }
        }
        return 0;
    }

    public static void rethrowUnless(int channelCode, IOException e) throws IOException {
        if (channelCode(e) != channelCode) {
            throw e;
        }
    }

    /** Closes a channel that may be closed already. Its unacknowledged messages return to their queue. */
    static void closeQuietly(Channel channel) {
        try {
            channel.abort();
        } catch (IOException | ShutdownSignalException e) {
            Logger.getLogger(BrokerErrors.class.getName()).log(Level.FINE, "The channel was closed already", e);
        }
    }
}
