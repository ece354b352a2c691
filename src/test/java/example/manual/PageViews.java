package example.manual;

import dev.warren.OutboundMessage;
import dev.warren.Publisher;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/** Sends what belongs to no transaction. */
@ApplicationScoped
public class PageViews {
    @Inject
    Publisher publisher;

    public String record(String page) {
        return publisher.send(OutboundMessage.toQueue("page-views", page).withType("viewed"));
    }
}
