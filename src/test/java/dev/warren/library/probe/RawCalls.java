package dev.warren.library.probe;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Uses the injected channel, and an injected {@code EntityManager} of the application's own. */
@Path("probe/raw")
@ApplicationScoped
public class RawCalls {
    private final AtomicInteger arrived = new AtomicInteger();
    private final AtomicInteger closed = new AtomicInteger();
    private final Set<Integer> holders = ConcurrentHashMap.newKeySet();
    private final AtomicInteger most = new AtomicInteger();

    @Inject
    Channel channel;

    @Inject
    Notes notes;

    @Inject
    Instance<EntityManager> entityManagers;

    /** Keeps the channel until the gate opens. Fails if another request has the same one. */
    @POST
    @Path("hold")
    public boolean hold() {
        arrived.incrementAndGet();
        int number = channel.getChannelNumber();
        channel.addShutdownListener(signal -> closed.incrementAndGet());
        boolean alone = holders.add(number);
        most.accumulateAndGet(holders.size(), Math::max);
        notes.awaitGate("raw");
        holders.remove(number);
        return alone && number == channel.getChannelNumber();
    }

    @GET
    @Path("counts")
    public String counts() {
        return arrived + " arrived, at most " + most + " at once, " + closed + " closed";
    }

    @GET
    @Path("connection")
    public String connection() {
        return channel.getConnection().getClientProvidedName();
    }

    @GET
    @Path("consume")
    public String consume() throws IOException {
        try {
            return channel.basicConsume("labels", new DefaultConsumer(channel));
        } catch (UnsupportedOperationException e) {
            return e.getMessage();
        }
    }

    @GET
    @Path("other-thread")
    public String otherThread() {
        return CompletableFuture.supplyAsync(channel::getChannelNumber)
                .handle((number, failure) -> failure == null ? "shared" : "refused")
                .join();
    }

    @GET
    @Path("entity-managers")
    public long entityManagers() {
        return entityManagers.stream().count();
    }
}
