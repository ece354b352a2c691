package dev.warren.doctor;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Date;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Clients that break every rule that one node can show, and their well-behaved twins. */
final class Habits {
    /** Low enough for a small test to pass each. */
    static final Thresholds SMALL = new Thresholds(1, 2, 12, 120, 100, 3, 100, 20, 300, 20, 5);

    private Habits() {}

    static void badQueues(Crowd crowd, boolean mirrors) {
        crowd.broker.with(channel -> channel.queueDeclare("transient", false, false, false, null));
        crowd.queue("ttl", Map.of("x-message-ttl", 60_000));
        crowd.queue("limited", Map.of("x-queue-type", "quorum", "x-delivery-limit", 3));
        crowd.policy(crowd.queue("capped", Map.of()), "{\"max-length\":5}");
        crowd.queue("priorities", Map.of("x-max-priority", 6));
        if (mirrors) {
            crowd.policy(crowd.queue("legacy", Map.of()), "{\"ha-mode\":\"all\"}");
        } else {
            crowd.queue("legacy", Map.of("x-queue-mode", "lazy"));
        }
        crowd.broker.publish(crowd.queue("forgotten", Map.of()), "1", "{}");
        crowd.broker.publish(crowd.queue("warren.unreadable", Map.of()), "1", "{}");
        AMQP.BasicProperties stampedButNotPersistent = new AMQP.BasicProperties.Builder()
                .timestamp(Date.from(Instant.ofEpochSecond(1_700_000_000)))
                .build();
        crowd.broker.publish("", crowd.queue("volatile", Map.of()), stampedButNotPersistent, new byte[7]);
    }

    static void badConsumers(Crowd crowd) throws Exception {
        String empty = crowd.queue("empty", Map.of());
        Channel careless = crowd.client("careless");
        careless.basicConsume(empty, true, new DefaultConsumer(careless));
        Crowd.hold(crowd.client("greedy"), empty, 0);
        Channel global = crowd.client("global");
        global.basicQos(10, true);
        global.basicConsume(empty, false, new DefaultConsumer(global));
        Channel poller = crowd.client("poller");
        crowd.every(50, () -> poller.basicGet(empty, false));

        Channel spinner = crowd.client("spinner");
        crowd.broker.publish(crowd.queue("poisoned", Map.of()), "1", "{}");
        BlockingQueue<Long> failed = new LinkedBlockingQueue<>();
        spinner.basicQos(1);
        spinner.basicConsume(
                "poisoned",
                false,
                (tag, message) -> failed.add(message.getEnvelope().getDeliveryTag()),
                tag -> {});
        crowd.every(10, () -> {
            Long tag = failed.poll();
            if (tag != null) {
                spinner.basicNack(tag, false, true);
            }
        });

        Channel stuck = crowd.client("stuck");
        Crowd.hold(stuck, crowd.queue("deep", Map.of()), 3);
        Crowd.hold(stuck, crowd.queue("growing", Map.of()), 1);
        Channel feeder = crowd.confirming("feeder");
        Crowd.publish(feeder, "deep", SMALL.deepBacklog() + 3, 250);
        Crowd.publish(feeder, "growing", SMALL.growingBacklog(), 250);
        crowd.every(400, () -> Crowd.publish(feeder, "growing", 1, 250));
    }

    static void badPublishers(Crowd crowd) throws Exception {
        String sink = crowd.queue("sink", Map.of("x-max-length", 1));
        Crowd.publish(crowd.client("hopeful"), sink, 3, 250);
        crowd.confirming("lost").basicPublish("", "nowhere", null, new byte[250]);
        Channel both = crowd.confirming("both");
        Crowd.publish(both, sink, 1, 250);
        Crowd.hold(both.getConnection().createChannel(), crowd.queue("replies", Map.of()), 1);

        Channel flood = crowd.confirming("flood");
        String hot = crowd.queue("hot", Map.of("x-max-length", 1));
        crowd.every(50, () -> {
            for (int i = 0; i < 400; i++) {
                flood.basicPublish("", hot, true, null, new byte[8]);
            }
            flood.waitForConfirmsOrDie();
        });
    }

    static void badConnections(Crowd crowd) throws Exception {
        crowd.python("""
                import pika, sys
                parameters = pika.URLParameters(sys.argv[1] + '?heartbeat=0')
                parameters.client_properties = {'connection_name': 'heartless'}
                connection = pika.BlockingConnection(parameters)
                sys.stdin.read()
                """);
        Connection hoarder = crowd.connect("hoarder");
        for (int i = 0; i < SMALL.manyChannels(); i++) {
            hoarder.createChannel();
        }
        crowd.every(100, () -> {
            try (Connection brief = crowd.broker.factory().newConnection("brief")) {
                brief.createChannel().close();
                brief.createChannel().close();
            }
        });
    }

    /** Queues, connections and channels in the shape and number of a large Warren instance, under load. */
    static void likeWarren(Crowd crowd) throws Exception {
        crowd.queue("warren.unreadable", Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE));
        crowd.queue("warren.dead", quorum("warren.unreadable"));
        crowd.queue("orders", quorum("warren.dead"));
        Connection consume = crowd.connect("steady-consume");
        Crowd.work(consume.createChannel(), "warren.dead", 1);
        for (int i = 0; i < 100; i++) {
            Crowd.work(consume.createChannel(), "orders", 500);
        }
        Connection publish = crowd.connect("steady-publish");
        Deque<Channel> pool = new ArrayDeque<>();
        for (int i = 0; i < 64; i++) {
            pool.add(publish.createChannel());
            pool.getLast().confirmSelect();
        }
        Channel inspector = consume.createChannel();
        crowd.every(50, () -> {
            pool.add(pool.remove());
            Crowd.publish(pool.getLast(), "orders", 150, 250);
            pool.getLast().waitForConfirmsOrDie();
            inspector.queueDeclarePassive("orders");
        });
    }

    /** What comes close to a breach, and is none. */
    static void nearMisses(Crowd crowd) throws Exception {
        crowd.queue("priorities", Map.of("x-max-priority", 5));
        crowd.queue("refusing", Map.of("x-max-length", 5, "x-overflow", "reject-publish"));
        // The policy comes first, or the broker's statistics might show the queue without it.
        crowd.policy("ttl", "{\"dead-letter-exchange\":\"\"}");
        crowd.queue("ttl", Map.of("x-message-ttl", 60_000));
        Channel scratch = crowd.client("scratch");
        Crowd.hold(scratch, scratch.queueDeclare().getQueue(), 1);
        Crowd.hold(scratch, crowd.queue("held", Map.of()), 1);
        Channel transactional = crowd.client("transactional");
        transactional.txSelect();
        Crowd.publish(transactional, "held", 2, 250);
        transactional.txCommit();
        Crowd.publish(crowd.confirming("mandatory"), "nowhere", 1, 250);
    }

    static Map<String, Object> quorum(String deadLetterQueue) {
        return Map.of(
                "x-queue-type", "quorum",
                "x-delivery-limit", 20,
                "x-overflow", "reject-publish",
                "x-dead-letter-strategy", "at-least-once",
                "x-dead-letter-exchange", "",
                "x-dead-letter-routing-key", deadLetterQueue);
    }
}
