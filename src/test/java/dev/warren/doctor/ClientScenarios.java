package dev.warren.doctor;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Clients that break every rule that one node can show, and similar ones that break none. */
final class ClientScenarios {
    /** Low enough for a small test to pass each. */
    static final Thresholds SMALL = new Thresholds(1, 2, 12, 120, 100, 3, 100, 20, 300, 20, 5);

    private ClientScenarios() {}

    static void badQueues(TestClients clients, boolean mirrors) {
        clients.broker.with(channel -> channel.queueDeclare("transient", false, false, false, null));
        clients.queue("ttl", Map.of("x-message-ttl", 60_000));
        clients.queue("limited", Map.of("x-queue-type", "quorum", "x-delivery-limit", 3));
        clients.policy(clients.queue("capped", Map.of()), "{\"max-length\":5}");
        clients.queue("priorities", Map.of("x-max-priority", 6));
        if (mirrors) {
            clients.policy(clients.queue("legacy", Map.of()), "{\"ha-mode\":\"all\"}");
        } else {
            clients.queue("legacy", Map.of("x-queue-mode", "lazy"));
        }
        clients.broker.publish(clients.queue("forgotten", Map.of()), "1", "{}");
        clients.broker.publish(clients.queue("warren.unreadable", Map.of()), "1", "{}");
        clients.broker.publish("", clients.queue("volatile", Map.of()), new AMQP.BasicProperties(), new byte[7]);
    }

    static void badConsumers(TestClients clients) throws Exception {
        String empty = clients.queue("empty", Map.of());
        Channel careless = clients.client("careless");
        careless.basicConsume(empty, true, new DefaultConsumer(careless));
        TestClients.hold(clients.client("greedy"), empty, 0);
        Channel global = clients.client("global");
        global.basicQos(10, true);
        global.basicConsume(empty, false, new DefaultConsumer(global));
        Channel poller = clients.client("poller");
        clients.every(50, () -> poller.basicGet(empty, false));

        Channel spinner = clients.client("spinner");
        clients.broker.publish(clients.queue("poisoned", Map.of()), "1", "{}");
        BlockingQueue<Long> failed = new LinkedBlockingQueue<>();
        spinner.basicQos(1);
        spinner.basicConsume(
                "poisoned",
                false,
                (tag, message) -> failed.add(message.getEnvelope().getDeliveryTag()),
                tag -> {});
        clients.every(10, () -> {
            Long tag = failed.poll();
            if (tag != null) {
                spinner.basicNack(tag, false, true);
            }
        });

        Channel stuck = clients.client("stuck");
        TestClients.hold(stuck, clients.queue("deep", Map.of()), 3);
        TestClients.hold(stuck, clients.queue("growing", Map.of()), 1);
        Channel feeder = clients.confirming("feeder");
        TestClients.publish(feeder, "deep", SMALL.deepBacklog() + 3, 250);
        TestClients.publish(feeder, "growing", SMALL.growingBacklog(), 250);
        clients.every(400, () -> TestClients.publish(feeder, "growing", 1, 250));
    }

    static void badPublishers(TestClients clients) throws Exception {
        String sink = clients.queue("sink", Map.of("x-max-length", 1));
        TestClients.publish(clients.client("hopeful"), sink, 3, 250);
        clients.confirming("lost").basicPublish("", "nowhere", null, new byte[250]);
        Channel both = clients.confirming("both");
        TestClients.publish(both, sink, 1, 250);
        TestClients.hold(both.getConnection().createChannel(), clients.queue("replies", Map.of()), 1);

        Channel flood = clients.confirming("flood");
        String hot = clients.queue("hot", Map.of("x-max-length", 1));
        clients.every(50, () -> {
            for (int i = 0; i < 400; i++) {
                flood.basicPublish("", hot, true, null, new byte[8]);
            }
            flood.waitForConfirmsOrDie();
        });
    }

    static void badConnections(TestClients clients) throws Exception {
        clients.python("""
                import pika, sys
                parameters = pika.URLParameters(sys.argv[1] + '?heartbeat=0')
                parameters.client_properties = {'connection_name': 'heartless'}
                connection = pika.BlockingConnection(parameters)
                sys.stdin.read()
                """);
        Connection hoarder = clients.connect("hoarder");
        for (int i = 0; i < SMALL.manyChannels(); i++) {
            hoarder.createChannel();
        }
        clients.every(100, () -> {
            try (Connection brief = clients.broker.factory().newConnection("brief")) {
                brief.createChannel().close();
                brief.createChannel().close();
            }
        });
    }

    /** Queues, connections and channels in the shape and number of a large Warren instance, under load. */
    static void likeWarren(TestClients clients) throws Exception {
        clients.queue("warren.unreadable", Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE));
        clients.queue("warren.dead", quorum("warren.unreadable"));
        clients.queue("orders", quorum("warren.dead"));
        Connection consume = clients.connect("steady-consume");
        TestClients.work(consume.createChannel(), "warren.dead", 1);
        for (int i = 0; i < 100; i++) {
            TestClients.work(consume.createChannel(), "orders", 500);
        }
        Connection publish = clients.connect("steady-publish");
        Deque<Channel> pool = new ArrayDeque<>();
        for (int i = 0; i < 64; i++) {
            pool.add(publish.createChannel());
            pool.getLast().confirmSelect();
        }
        Channel inspector = consume.createChannel();
        clients.every(50, () -> {
            pool.add(pool.remove());
            TestClients.publish(pool.getLast(), "orders", 150, 250);
            pool.getLast().waitForConfirmsOrDie();
            inspector.queueDeclarePassive("orders");
        });
    }

    /** What comes close to a violation, and is none. */
    static void nearMisses(TestClients clients) throws Exception {
        clients.queue("priorities", Map.of("x-max-priority", 5));
        clients.queue("refusing", Map.of("x-max-length", 5, "x-overflow", "reject-publish"));
        // The policy comes first, or the broker's statistics might show the queue without it.
        clients.policy("ttl", "{\"dead-letter-exchange\":\"\"}");
        clients.queue("ttl", Map.of("x-message-ttl", 60_000));
        Channel scratch = clients.client("scratch");
        TestClients.hold(scratch, scratch.queueDeclare().getQueue(), 1);
        TestClients.hold(scratch, clients.queue("held", Map.of()), 1);
        Channel transactional = clients.client("transactional");
        transactional.txSelect();
        TestClients.publish(transactional, "held", 2, 250);
        transactional.txCommit();
        TestClients.publish(clients.confirming("mandatory"), "nowhere", 1, 250);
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
