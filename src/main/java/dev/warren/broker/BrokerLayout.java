package dev.warren.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Names;
import dev.warren.config.QueueSettings;
import dev.warren.config.QueueShape;
import dev.warren.message.Ids;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

    /** A headers exchange, through which a replay reaches one queue and keeps its routing key. */
    public static final String REPLAY = "warren.replay";

    /** Begins the name of each instance's {@link ReplyQueue}. */
    public static final String REPLIES = "warren.replies.";

    /** Well above the count at which Warren stores a message, so that only undecodable ones reach it. */
    public static final int DELIVERY_LIMIT = 20;

    /** How long RabbitMQ 4.3 keeps the place and the messages of a consumer whose node is gone. Its default is 60 s. */
    public static final String DISCONNECTED_TIMEOUT = "x-consumer-disconnected-timeout";

    private static final Pattern SHARD = Pattern.compile("warren\\.shard\\.(.+)\\.\\d+");

    private static final String SHARD_EXCHANGE = ".shards";

    private BrokerLayout() {}

    /** Two digits, because a broker may rebuild its hash ring in the order of the names, and keys must not move. */
    public static String shard(String queue, int index) {
        return "warren.shard." + queue + (index < 10 ? ".0" : ".") + index;
    }

    /** The consistent-hash exchange in front of a queue's shards. It hashes the routing key. */
    public static String shardExchange(String queue) {
        return queue + SHARD_EXCHANGE;
    }

    /** The queue that has an exchange of this name if it is sharded. */
    public static Optional<String> queueOfShardExchange(String exchange) {
        return exchange.endsWith(SHARD_EXCHANGE)
                ? Optional.of(exchange.substring(0, exchange.length() - SHARD_EXCHANGE.length()))
                : Optional.empty();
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

        return Stream.concat(
                        Stream.of(queue.name()),
                        IntStream.range(0, shardCount(queue)).mapToObj(i -> shard(queue.name(), i)))
                .toList();
    }

    static int shardCount(QueueSettings queue) {
        return queue.shape().sharded() ? queue.shape().shards() : 0;
    }

    static Map<String, Object> arguments(QueueSettings queue, boolean honoursLazy) {
        QueueShape shape = queue.shape();
        if (queue.holdsDeadLetters()) {
            // No others, so that its application can still declare it.
            return queue.keys().text("type").isEmpty()
                    ? Map.of()
                    : Map.of("x-queue-type", shape.classic() ? "classic" : "quorum");
        }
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
        if (shape.lazy() && honoursLazy) {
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

    /** It dead-letters to itself: the broker finds the cycle, and so keeps what a policy expires instead of dropping it. */
    static Map<String, Object> unreadableArguments() {
        Map<String, Object> arguments = quorum(UNREADABLE);
        arguments.put("x-delivery-limit", Integer.MAX_VALUE); // stands for none, because 3.10 reads -1 as 0
        return arguments;
    }

    /** The arguments that an existing queue may lack and still be Warren's. They cannot be added to it. */
    static Set<String> optionalArguments(String queue) {
        return queue.equals(UNREADABLE)
                ? Set.of(DISCONNECTED_TIMEOUT, "x-dead-letter-exchange", "x-dead-letter-strategy", "x-overflow")
                : Set.of(DISCONNECTED_TIMEOUT);
    }

    private static Map<String, Object> quorum(String deadLetterExchange) {
        Map<String, Object> arguments = deadLettering("quorum", deadLetterExchange);
        arguments.put("x-dead-letter-strategy", "at-least-once");
        arguments.put("x-delivery-limit", DELIVERY_LIMIT);
        arguments.put(DISCONNECTED_TIMEOUT, 1_000);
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
