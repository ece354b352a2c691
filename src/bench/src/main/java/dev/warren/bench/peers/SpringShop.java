package dev.warren.bench.peers;

import dev.warren.bench.orders.Order;
import dev.warren.bench.orders.Purchase;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.core.RabbitMessagingTemplate;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.converter.MessagingMessageConverter;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.RoutingTarget;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Spring Modulith stores the event in the request's transaction, and sends it to the broker after the commit. */
@RestController
class SpringShop {
    record Purchased(String queue, Order order) {}

    private final ApplicationEventPublisher events;

    @PersistenceContext
    EntityManager entities;

    SpringShop(ApplicationEventPublisher events) {
        this.events = events;
    }

    @Bean
    static EventExternalizationConfiguration externalization() {
        return EventExternalizationConfiguration.externalizing()
                .selectByType(Purchased.class)
                .route(
                        Purchased.class,
                        event -> RoutingTarget.forTarget("amq.direct").andKey(event.queue()))
                .mapping(Purchased.class, Purchased::order)
                .build();
    }

    /** The id follows from the order, so that the consumer recognises an event that is sent again. */
    @Bean
    static RabbitMessagingTemplate messagingTemplate(RabbitTemplate rabbit, JsonMapper json) {
        RabbitMessagingTemplate template = new RabbitMessagingTemplate(rabbit);
        // Modulith's own setting for headers does not reach RabbitMQ.
        template.setAmqpMessageConverter(new MessagingMessageConverter() {
            @Override
            public Message toMessage(Object event, MessageProperties properties) {
                Order order = (Order) ((org.springframework.messaging.Message<?>) event).getPayload();
                properties.setMessageId("order-" + order.orderId);
                properties.setContentType(MessageProperties.CONTENT_TYPE_JSON);
                return new Message(json.writeValueAsBytes(order), properties);
            }
        });
        return template;
    }

    @PostMapping("/shop/purchases/{queue}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Transactional
    public void purchase(@PathVariable String queue, @RequestBody Order order) {
        entities.persist(Purchase.of(order));
        events.publishEvent(new Purchased(queue, order));
    }
}
