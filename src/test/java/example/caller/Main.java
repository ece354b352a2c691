package example.caller;

import dev.warren.client.NotSentException;
import dev.warren.client.WarrenClient;
import java.net.URI;
import org.eclipse.microprofile.rest.client.RestClientBuilder;

/** A program that has the client and no server. */
public final class Main {
    public record Restock(String article, int count) {}

    private Main() {}

    public static void main(String[] args) {
        WarrenClient warren =
                RestClientBuilder.newBuilder().baseUri(URI.create(args[0])).build(WarrenClient.class);
        String id = warren.publish("restock", new Restock("A-7", 12));
        System.out.println("sent " + id + " to " + warren.queue("restock").name());
        try {
            warren.publish("nowhere", "text");
        } catch (NotSentException e) {
            System.out.println("refused as " + e.problem());
        }
    }
}
