package dev.warren.consumer;

import static dev.warren.testing.Shared.BROKER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.testing.Script;
import dev.warren.testing.TestRequester;
import dev.warren.testing.app.Prices.Price;
import dev.warren.testing.app.Prices.PriceQuery;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.adapter.MessageListenerAdapter;
import org.springframework.amqp.support.converter.JacksonJsonMessageConverter;
import org.springframework.core.ParameterizedTypeReference;

/** Request and reply with pika and Spring AMQP, and with {@code Publisher.request}. */
class ExternalRequestersIT {
    private static final String PIKA_REQUESTER = """
            import pika, sys
            channel = pika.BlockingConnection(pika.URLParameters(sys.argv[1])).channel()
            replies = []
            channel.basic_consume('amq.rabbitmq.reply-to', lambda *reply: replies.append(reply), auto_ack=True)
            for article in ('tea', ''):
                channel.basic_publish('', 'prices', '{"article": "%s"}' % article, pika.BasicProperties(
                    reply_to='amq.rabbitmq.reply-to', correlation_id='about-' + article))
                channel.connection.process_data_events(time_limit=20)
                _, _, properties, body = replies.pop()
                print(properties.correlation_id, properties.headers['warren-reply'], body.decode())
            """;

    private final CachingConnectionFactory connections = new CachingConnectionFactory(BROKER.factory());
    private final JacksonJsonMessageConverter json = new JacksonJsonMessageConverter();

    @AfterEach
    void close() {
        connections.destroy();
    }

    @Test
    void pikaAsksWithDirectReplyTo() throws Exception {
        Process requester = new ProcessBuilder(System.getenv("WARREN_TEST_PYTHON"), "-c", PIKA_REQUESTER, BROKER.uri())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(requester.getInputStream().readAllBytes(), UTF_8).lines())
                .containsExactly(
                        "about-tea value {\"article\":\"tea\",\"cents\":1250}",
                        "about- failed there is no such article");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void springAsksAndNeverTakesAFailureForAValue(boolean temporaryQueues) {
        RabbitTemplate template = new RabbitTemplate(connections);
        template.setMessageConverter(json);
        template.setUseTemporaryReplyQueues(temporaryQueues);
        template.setReplyTimeout(20_000);
        ParameterizedTypeReference<Price> type = new ParameterizedTypeReference<>() {};

        assertThat(template.convertSendAndReceive("prices", new PriceQuery("tea")))
                .isEqualTo(Map.of("article", "tea", "cents", 1250));
        Price price = template.convertSendAndReceiveAsType("prices", new PriceQuery("jam"), type);
        assertThat(price).isEqualTo(new Price("jam", 1250));
        assertThatThrownBy(() -> {
                    Price unused = template.convertSendAndReceiveAsType("prices", new PriceQuery(""), type);
                })
                .isInstanceOf(ClassCastException.class);
        template.stop();
    }

    public static class SpringResponder {
        public Object handleMessage(Map<String, String> query) {
            return query.get("article").equals("odd") ? Map.of("cents", "many") : new Price(query.get("article"), 99);
        }
    }

    @Test
    void warrenAsksASpringListener() {
        String queue = Script.id("spring-prices");
        BROKER.with(channel -> channel.queueDeclare(queue, true, false, true, null));
        SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(connections);
        container.setQueueNames(queue);
        container.setMessageListener(new MessageListenerAdapter(new SpringResponder(), json));
        container.start();
        try {
            assertThat(warrenAsks(queue, "tea")).isEqualTo("Price[article=tea, cents=99]");
            assertThat(warrenAsks(queue, "odd")).startsWith("UNREADABLE").contains("cents");
        } finally {
            container.stop();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            prices; tea; Price[article=tea, cents=1250]
            prices; '';  FAILED: there is no such article
            script; tea; null
            """)
    void warrenAsksItself(String queue, String article, String result) {
        assertThat(warrenAsks(queue, article)).isEqualTo(result);
    }

    private static String warrenAsks(String queue, String article) {
        TestRequester requester = TestRequester.on(BROKER);
        requester.ask(
                "questions", Script.id("question"), "{\"queue\":\"%s\",\"article\":\"%s\"}".formatted(queue, article));
        return requester.next("value");
    }
}
