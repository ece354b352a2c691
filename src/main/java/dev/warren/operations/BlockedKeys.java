package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;

/** The keys of an ordered queue that wait behind a retry or a dead letter. */
@Singleton
public class BlockedKeys {
    private static final int KEPT_WHOLE = 64;

    /**
     * One key's line.
     *
     * @param key its start, if it is long
     * @param waiting how many messages are behind the head
     * @param head with the state {@code DEAD}, its id is the dead letter's
     */
    public record BlockedKey(String key, long waiting, PendingMessage head) {}

    private record Line(BlockedKey key, long first, long lines) {}

    private final Transactions transactions;
    private final Queues queues;

    @Inject
    BlockedKeys(Transactions transactions, Queues queues) {
        this.transactions = transactions;
        this.queues = queues;
    }

    /** The longest line first. */
    public Page<BlockedKey> of(String queue, Paging paging) {
        queues.registered(queue);
        Where after = paging.after(
                        2,
                        last -> Where.of(
                                "(waiting, first) < (?, ?)", Long.valueOf(last.get(0)), Long.valueOf(last.get(1))))
                .orElse(Where.of("true"));
        List<Line> lines = transactions.run(sql -> sql.query(
                """
                select waiting, first, lines, %s from (
                    select * from (
                        select queue as name, order_key as key, count(*) - 1 as waiting, min(seq) as first,
                               count(*) over () as lines
                        from warren.held
                        where queue = ? and order_key is not null and state in ('retrying', 'sent', 'parked', 'dead')
                        group by queue, order_key) as lines
                    where %s order by waiting desc, first desc limit ?) as page
                join warren.held on (queue, order_key, seq) = (name, key, first)
                    and state in ('retrying', 'sent', 'parked', 'dead')
                order by waiting desc, first desc
                """.formatted(PendingMessage.COLUMNS, after.text()),
                row -> new Line(
                        new BlockedKey(
                                shown(row.getBytes("order_key")), row.getLong("waiting"), PendingMessage.read(row)),
                        row.getLong("first"),
                        row.getLong("lines")),
                Where.of("", queue).and(after).with(paging.rows())));
        Page<Line> page = paging.page(
                lines,
                lines.isEmpty() ? 0 : lines.get(0).lines(),
                line -> line.key().waiting() + " " + line.first());
        return new Page<>(page.items().stream().map(Line::key).toList(), page.total(), page.next());
    }

    /** A long key is stored as its start and its digest. */
    static String shown(byte[] orderKey) {
        return orderKey.length <= KEPT_WHOLE
                ? new String(orderKey, UTF_8)
                : new String(orderKey, 0, KEPT_WHOLE, UTF_8) + "…";
    }
}
