package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.store.AuditTable;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldExport;
import dev.warren.store.HeldExport.Item;
import dev.warren.store.HeldExport.Position;
import dev.warren.store.HeldState;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Writes the dead letters that a filter matches as JSON Lines. It holds no connection while the client reads. */
@Singleton
public class DeadLetterExport {
    /** A multiple of 3, so that Base64 pads only the last piece. */
    private static final int PIECE = 48 << 10;

    /** Each may have the largest message in memory. */
    private final Semaphore running = new Semaphore(2);

    private final Transactions transactions;

    @Inject
    DeadLetterExport(Transactions transactions) {
        this.transactions = transactions;
    }

    /** Reads a filter, and {@code discarded}. */
    public Response download(Caller caller, Parameters given) {
        HeldState state = given.flag("discarded") ? HeldState.DISCARDED : HeldState.DEAD;
        DeadLetterFilter filter = caller.limit(given.filter());
        StreamingOutput lines = out -> {
            if (!running.tryAcquire()) {
                throw Problem.unavailable("Two exports are running on this instance. Try again.");
            }
            try {
                write(caller.user(), state, filter, out);
            } finally {
                running.release();
            }
        };
        return Response.ok(lines, "application/jsonl")
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"dead-letters.jsonl\"")
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    private void write(String user, HeldState state, DeadLetterFilter filter, OutputStream out) throws IOException {
        transactions.readTypes();
        List<List<Position>> portions = transactions.run(filter, sql -> {
            AuditTable.add(
                    sql,
                    user,
                    "export",
                    filter.queue(),
                    null,
                    state.word() + " matching " + ResultJson.text(filter.given()));
            return HeldExport.portions(sql, state, filter, null);
        });
        try {
            while (!portions.isEmpty()) {
                for (List<Position> portion : portions) {
                    for (Item item : transactions.run(sql -> HeldExport.read(sql, portion))) {
                        writeLine(item, out);
                    }
                }
                List<Position> last = portions.get(portions.size() - 1);
                portions = transactions.run(
                        filter, sql -> HeldExport.portions(sql, state, filter, last.get(last.size() - 1)));
            }
        } catch (RuntimeException e) {
            // The status has been sent, and the file must not pass for a whole one.
            out.write((ResultJson.text(Map.of(
                                    "incomplete", String.valueOf(Problem.of(e).getMessage()))) + "\n")
                    .getBytes(UTF_8));
        }
    }

    private static void writeLine(Item item, OutputStream out) throws IOException {
        byte[] members = ResultJson.flattened(item.details()).build().toString().getBytes(UTF_8);
        out.write(members, 0, members.length - 1);
        writeMember("bodyBase64", item.body(), out);
        if (item.editedBody() != null) {
            writeMember("editedBodyBase64", item.editedBody(), out);
        }
        out.write("}\n".getBytes(UTF_8));
    }

    private static void writeMember(String name, byte[] bytes, OutputStream out) throws IOException {
        out.write((",\"" + name + "\":\"").getBytes(UTF_8));
        for (int from = 0; from < bytes.length; from += PIECE) {
            out.write(
                    Base64.getEncoder().encode(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + PIECE))));
        }
        out.write('"');
    }
}
