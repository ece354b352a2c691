package dev.warren.reactive;

import dev.warren.OutboundMessage;
import dev.warren.config.SettingException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * One channel's keys under {@code mp.messaging}.
 *
 * @param keys those that are set, without the prefix
 */
record ChannelSettings(String channel, Iterable<String> keys, Function<String, Optional<String>> values) {
    private static final List<String> COMMON = List.of("connector", "channel-name", "enabled");

    static String prefix(String direction, String channel) {
        return "mp.messaging." + direction + "." + (channel.contains(".") ? '"' + channel + '"' : channel) + ".";
    }

    /** The name or label of the queue that an incoming channel reads. */
    String queue() {
        refuseUnknownKeys("incoming", List.of("queue"));
        return text("queue").orElse(channel);
    }

    /** Whether an outgoing channel's payloads are the replies to incoming messages, and so have no address here. */
    boolean carriesReplies() {
        String reply = text("reply").orElse("false");
        if (reply.equalsIgnoreCase("true")) {
            refuseUnknownKeys("outgoing", List.of("reply"));
            return true;
        }
        if (!reply.equalsIgnoreCase("false")) {
            throw new SettingException(prefix("outgoing", channel) + "reply must be true or false.");
        }
        return false;
    }

    /** Addresses the payloads of an outgoing channel. An {@link OutboundMessage} has its own. */
    Function<Object, OutboundMessage> addressing() {
        refuseUnknownKeys("outgoing", List.of("queue", "exchange", "routing-key", "reply"));
        Optional<String> exchange = text("exchange");
        if (exchange.isPresent()
                ? text("queue").isPresent()
                : text("routing-key").isPresent()) {
            throw new SettingException(
                    prefix("outgoing", channel) + "* must name either a queue, or an exchange and its routing-key.");
        }
        String routingKey = exchange.isPresent()
                ? text("routing-key").orElse("")
                : text("queue").orElse(channel);
        return payload -> payload instanceof OutboundMessage message
                ? message
                : OutboundMessage.toExchange(exchange.orElse(""), routingKey, payload);
    }

    private Optional<String> text(String key) {
        return values.apply(key).map(String::strip).filter(value -> !value.isEmpty());
    }

    private void refuseUnknownKeys(String direction, List<String> own) {
        for (String key : keys) {
            // The environment spells routing-key as ROUTING_KEY, and lists it as routing.key too.
            String plain = key.toLowerCase(Locale.ROOT).replaceAll("[._]", "-");
            if (!COMMON.contains(plain) && !own.contains(plain)) {
                throw new SettingException(prefix(direction, channel) + key + " is unknown. The channel takes: "
                        + String.join(", ", own) + ". A queue's own settings are under warren.queue.LABEL.");
            }
        }
    }
}
