package dev.warren.bench;

import java.sql.SQLException;
import java.util.Random;

/** The work: numbered orders, whose every field follows from the number, and the table in which they must end. */
final class Orders {
    static final int USUAL_BYTES = 250;
    private static final int BYTES_WITHOUT_NOTE = 75;

    final String note;
    private final Database database;
    private String clearedAt = "-infinity";

    Orders(Database database, int bodyBytes) {
        this.database = database;
        // Random words, as PostgreSQL would compress a repeated sentence to nothing.
        this.note = new Random(1)
                .ints(bodyBytes - BYTES_WITHOUT_NOTE, 'a', 'z' + 5)
                .map(letter -> letter > 'z' ? ' ' : letter)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    String json(int number) {
        return json(number, false, note);
    }

    /** A bad order is good JSON that only the table refuses, which rolls back the whole group that it is in. */
    static String json(int number, boolean bad, String note) {
        return "{\"orderId\":" + number + ",\"customer\":\"customer-" + number % 1000 + "\",\"amountCents\":"
                + (bad ? -1 : 100 + number % 9000) + ",\"note\":\"" + note + "\"}";
    }

    void clear() throws SQLException {
        database.execute("truncate orders, purchases, arrivals");
        clearedAt = database.text("select now()");
    }

    long rows() throws SQLException {
        return database.count("orders");
    }

    /** Throws unless each good order is there once, with the right fields and a claimed id, and in any promised order. */
    void check(Backlog backlog, String storedNote, Contender contender) throws SQLException {
        long wanted = (long) backlog.size() - backlog.badOrders();
        long right = (long) database.number("""
                select count(distinct order_id) from orders
                where order_id between 1 and ? and order_id % ? <> 0 and customer = 'customer-' || order_id % 1000
                  and amount_cents = 100 + order_id % 9000 and note = ?
                """, backlog.size(), backlog.badEvery(), storedNote);
        long rows = rows();
        long claimed = database.count(contender.inbox() + " as inbox where processed_at >= ?::timestamptz", clearedAt);
        if (right != wanted || rows != wanted || claimed != wanted) {
            throw new IllegalStateException("Wanted %d orders, but %d rows hold %d right ones, and %d ids are claimed"
                    .formatted(wanted, rows, right, claimed));
        }
        if (backlog.inOrder()) {
            checkOrder(backlog, contender.queues().size());
        }
    }

    /** Throws unless the table has one row for each number up to the count, and no other. */
    void checkNumbers(String table, int count) throws SQLException {
        long rows = database.count(table);
        double right = database.number(
                "select count(distinct order_id) from " + table + " where order_id between 1 and ?", count);
        if (rows != count || right != count) {
            throw new IllegalStateException(
                    "Wanted %d %s, but %d rows hold %.0f right ones".formatted(count, table, rows, right));
        }
    }

    /** Rows a second over the last two thirds, by the times in the table. */
    double rate(String table) throws SQLException {
        return database.number("""
                select count(*) / extract(epoch from max(written_at) - min(start))
                from %1$s, (select percentile_disc(1 / 3.0) within group (order by written_at) as start from %1$s) as third
                where written_at > start
                """.formatted(table));
    }

    /** Order is promised for one key in one queue. */
    private void checkOrder(Backlog backlog, int queues) throws SQLException {
        long early = database.count("""
                (select written_at < lag(written_at) over (partition by %s, order_id %% %d order by order_id) as early
                 from orders) as sequence where early
                """.formatted(backlog.keyExpression(), queues));
        if (early > 0) {
            throw new IllegalStateException(early + " orders overtook an earlier one with the same key");
        }
    }
}
