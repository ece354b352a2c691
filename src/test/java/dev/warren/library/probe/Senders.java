package dev.warren.library.probe;

import dev.warren.OutboundMessage;
import dev.warren.PublishException;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.eclipse.microprofile.reactive.streams.operators.PublisherBuilder;
import org.eclipse.microprofile.reactive.streams.operators.ReactiveStreams;

/** Emitters and a stream, which a test works over HTTP. */
@Path("probe")
@ApplicationScoped
public class Senders {
    @Inject
    Notes notes;

    @Inject
    @Channel("emitted")
    Emitter<Object> emitted;

    @Inject
    @Channel("early")
    Emitter<String> early;

    @Resource
    UserTransaction transaction;

    void beforeWarrenStarts(@Observes Startup event) {
        var unused = early.send("first");
        unused = early.send("second");
    }

    /** Has three messages from the moment it is subscribed to, and fails when the test opens its gate. */
    @Outgoing("streamed")
    public PublisherBuilder<String> stream() {
        CompletionStage<String> failure = notes.gate("stream").thenApply(opened -> {
            throw new IllegalStateException("the stream broke");
        });
        return ReactiveStreams.of(ReactiveStreams.of("a", "b", "c"), ReactiveStreams.fromCompletionStage(failure))
                .flatMap(part -> part);
    }

    /** Sends to the queue that is named, or else to the channel's. */
    @POST
    @Path("emit")
    public String emit(@QueryParam("queue") String queue, String text) {
        return emitted.send(queue == null ? text : OutboundMessage.toQueue(queue, text))
                .handle((done, failure) ->
                        failure instanceof PublishException e ? e.status().word() : "acked " + failure)
                .toCompletableFuture()
                .join();
    }

    @POST
    @Path("emit/{ending}")
    public String emitInTransaction(@PathParam("ending") String ending, @QueryParam("queue") String queue, String text)
            throws Exception {
        transaction.begin();
        notes.write(text, "seen");
        String result = emit(queue, text);
        try {
            if (ending.equals("commit")) {
                transaction.commit();
            } else {
                transaction.rollback();
            }
            return result;
        } catch (jakarta.transaction.RollbackException e) {
            return result + ", rolled back";
        }
    }

    @POST
    @Path("gates/{name}")
    public void open(@PathParam("name") String name) {
        notes.gate(name).complete(null);
    }
}
