package dev.warren.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Names;
import dev.warren.config.QueueSettings;
import dev.warren.config.QueueShape;
import dev.warren.message.Ids;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names and arguments of what Warren declares in the broker. */
public final class BrokerLayout {
    /** The exchange and the queue that take what the broker gives up on. */
    public static final String DEAD = "warren.dead";

    /** Where messages end that kill the connection of whoever reads them. Warren never consumes it. */
    public static final String UNREADABLE = "warren.unreadable";

    /** Well above the count at which Warren stores a message, so that only undecodable ones reach it. */
    private static final int DELIVERY_LIMIT = 20;

    private static final Pattern SHARD = Pattern.compile("warren\\.shard\\.(.+)\\.\\d+");

    private BrokerLayout() {}

    /** Two digits, because a broker may rebuild its hash ring in the order of the names, and keys must not move. */
    public static String shard(String queue, int index) {
        return "warren.shard." + queue + (index < 10 ? ".0" : ".") + index;
    }

    /** The consistent-hash exchange in front of a queue's shards. It hashes the routing key. */
    public static String shardExchange(String queue) {
        return queue + ".shards";
    }

    /** The routing key for the shard exchange. Messages with no key get a random one, and so spread evenly. */
    public static String shardRoutingKey(@Nullable String key) {
        if (key == null) {
            return Long.toHexString(ThreadLocalRandom.current().nextLong());
        }
        return Names.fitsShortString(key) ? key : Long.toHexString(Ids.hash(key.getBytes(UTF_8)));
    }

    /** The queue that a queue in the broker is, or is a shard of. */
    public static String logicalName(String physical) {
        Matcher shard = SHARD.matcher(physical);
        return shard.matches() ? shard.group(1) : physical;
    }

    /** The queue of that name, which stays the way in for other producers, and then its shards if it has any. */
    public static List<String> physicalNames(QueueSettings queue) {
        int shards = queue.shape().sharded() ? queue.shape().shards() : 0;
        return Stream.concat(Stream.of(queue.name()), IntStream.range(0, shards).mapToObj(i -> shard(queue.name(), i)))
                .toList();
    }

    public static Map<String, Object> arguments(QueueSettings queue, boolean lazyIsHonoured) {
        QueueShape shape = queue.shape();
        Map<String, Object> arguments = shape.classic() ? deadLettering("classic", DEAD) : quorum(DEAD);
        if (shape.maxLength() != null) {
            arguments.put("x-max-length", shape.maxLength());
        }
        if (shape.ttl() != null) {
            arguments.put("x-message-ttl", shape.ttl().toMillis());
        }
        if (shape.expires() != null) {
            arguments.put("x-expires", shape.expires().toMillis());
        }
        if (shape.priorities() != null) {
            arguments.put("x-max-priority", shape.priorities());
        }
        if (shape.lazy() && lazyIsHonoured) {
            arguments.put("x-queue-mode", "lazy");
        }
        if (queue.ordered()) {
            arguments.put("x-single-active-consumer", true);
        }
        return arguments;
    }

    static Map<String, Object> deadArguments() {
        return quorum(UNREADABLE);
    }

    /** The largest limit stands for none, because 3.10 reads -1 as 0. */
    static Map<String, Object> unreadableArguments() {
        return Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE);
    }

    private static Map<String, Object> quorum(String deadLetterExchange) {
        Map<String, Object> arguments = deadLettering("quorum", deadLetterExchange);
        arguments.put("x-dead-letter-strategy", "at-least-once");
        arguments.put("x-delivery-limit", DELIVERY_LIMIT);
        return arguments;
    }

    private static Map<String, Object> deadLettering(String type, String deadLetterExchange) {
        Map<String, Object> arguments = new TreeMap<>();
        arguments.put("x-queue-type", type);
        arguments.put("x-dead-letter-exchange", deadLetterExchange);
        // The default drops the oldest message of a full queue, and silently turns at-least-once off.
        arguments.put("x-overflow", "reject-publish");
        return arguments;
    }
}
