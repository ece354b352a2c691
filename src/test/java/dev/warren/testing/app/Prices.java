package dev.warren.testing.app;

import static java.time.Duration.ofSeconds;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.PermanentFailure;
import dev.warren.Publisher;
import dev.warren.ReplyException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A responder, and a requester that a test drives through a queue. */
@ApplicationScoped
public class Prices {
    public record PriceQuery(String article) {}

    public record Price(String article, long cents) {}

    public record Question(String queue, String article) {}

    private final List<Long> added = new CopyOnWriteArrayList<>();

    @Inject
    Publisher publisher;

    @Handles("prices")
    public Price quote(PriceQuery query) {
        if (query.article().isBlank()) {
            throw new PermanentFailure("there is no such article");
        }
        return new Price(query.article(), 1250);
    }

    /** With the next method, a queue whose groups have both a list and replies. */
    @Handles("till")
    public void ignore(List<Delivery<PriceQuery>> queries) {}

    /** Returns one object each time, as a method that returns an entity does. */
    @Handles("till")
    public List<Long> add(Price price) {
        added.add(price.cents());
        return added;
    }

    @Handles("questions")
    public String relay(Question question) {
        try {
            return String.valueOf(ask(question.queue(), question.article()));
        } catch (ReplyException e) {
            return e.reason() + ": " + e.getMessage();
        }
    }

    Price ask(String queue, String article) {
        return publisher.request(OutboundMessage.toQueue(queue, new PriceQuery(article)), Price.class, ofSeconds(5));
    }
}
