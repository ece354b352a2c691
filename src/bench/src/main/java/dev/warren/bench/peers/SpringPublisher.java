package dev.warren.bench.peers;

import java.util.concurrent.TimeUnit;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Spring MVC. Answers 202 once the broker has confirmed and routed the persistent message. It checks no login. */
@RestController
class SpringPublisher {
    record Accepted(String id) {}

    private final RabbitTemplate rabbit;

    SpringPublisher(RabbitTemplate rabbit) {
        this.rabbit = rabbit;
    }

    @PostMapping("/api/queues/{queue}/messages")
    ResponseEntity<Accepted> publish(@PathVariable String queue, @RequestBody byte[] body) throws Exception {
        CorrelationData sent = new CorrelationData();
        MessageProperties properties = new MessageProperties();
        properties.setMessageId(sent.getId());
        properties.setContentType(MessageProperties.CONTENT_TYPE_JSON);
        rabbit.send("", queue, new Message(body, properties), sent);
        boolean safe = sent.getFuture().get(10, TimeUnit.SECONDS).ack() && sent.getReturned() == null;
        return ResponseEntity.status(safe ? 202 : 503).body(new Accepted(sent.getId()));
    }
}
