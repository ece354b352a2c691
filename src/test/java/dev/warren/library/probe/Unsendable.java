package dev.warren.library.probe;

import dev.warren.message.Texts;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.transaction.TransactionalException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.List;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;

/** Writes a row, emits what cannot be sent, and ignores the result. */
@Path("probe/unsendable")
@ApplicationScoped
public class Unsendable {
    /** Shows the test why a commit failed. */
    @Provider
    public static class CommitFailure implements ExceptionMapper<TransactionalException> {
        @Override
        public Response toResponse(TransactionalException e) {
            return Response.serverError().entity(Texts.reason(e)).build();
        }
    }

    @SuppressWarnings("unused") // that nothing reads it is the point
    public static class Private {
        private int hidden = 1;
    }

    @Inject
    Notes notes;

    @Inject
    @Channel("unsendable")
    Emitter<Object> emitter;

    @POST
    @Path("{kind}")
    @Transactional
    public String send(@PathParam("kind") String kind) {
        notes.write("unsendable " + kind, "seen");
        if (kind.equals("aborted")) {
            abortInDatabase();
        }
        var unused = emitter.send(
                switch (kind) {
                    case "nan" -> List.of(Double.NaN);
                    case "large" -> new byte[17 << 20];
                    case "aborted" -> new byte[2 << 20]; // large enough for the outbox to write it at once
                    default -> new Private();
                });
        return "sent";
    }

    private void abortInDatabase() {
        try {
            notes.run("select 1 / 0");
        } catch (IllegalStateException swallowed) {
            // PostgreSQL now refuses the outbox's insert.
        }
    }
}
