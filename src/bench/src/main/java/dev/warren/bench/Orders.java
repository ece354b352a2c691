package dev.warren.bench;

import java.sql.SQLException;

/** The work: numbered orders, whose every field follows from the number, and the table in which they must end. */
final class Orders {
    /** Brings an order to about 250 bytes. */
    static final String NOTE =
            "Please leave the parcel with the neighbour at number 12 if nobody answers the door. ".repeat(2)
                    + "Thanks.";

    /** Bad orders are every hundredth, or none. */
    static final int EVERY_HUNDREDTH = 100;

    static final int NONE = Integer.MAX_VALUE;

    private final Database database;
    private String clearedAt = "-infinity";

    Orders(Database database) {
        this.database = database;
    }

    static String json(int number) {
        return json(number, NONE, NOTE);
    }

    /** A bad order is good JSON that only the table refuses, which rolls back the whole group that it is in. */
    static String json(int number, int badEvery, String note) {
        return "{\"orderId\":" + number + ",\"customer\":\"customer-" + number % 1000 + "\",\"amountCents\":"
                + (number % badEvery == 0 ? -1 : 100 + number % 9000) + ",\"note\":\"" + note + "\"}";
    }

    void clear() throws SQLException {
        database.execute("truncate orders");
        clearedAt = database.text("select now()");
    }

    long rows() throws SQLException {
        return database.count("orders");
    }

    /** Throws unless each good order up to {@code count} is there once with the right fields, and its id is claimed. */
    void check(int count, int badEvery, String note, String inbox) throws SQLException {
        long wanted = (long) count - count / badEvery;
        long right = (long) database.number("""
                select count(distinct order_id) from orders
                where order_id between 1 and ? and order_id % ? <> 0 and customer = 'customer-' || order_id % 1000
                  and amount_cents = 100 + order_id % 9000 and note = ?
                """, count, badEvery, note);
        long rows = rows();
        String handled = inbox.equals("warren.inbox") ? " and body_hash is not null" : "";
        long claimed = database.count(inbox + " where processed_at >= ?::timestamptz" + handled, clearedAt);
        if (right != wanted || rows != wanted || claimed != wanted) {
            throw new IllegalStateException("Wanted %d orders, but %d rows hold %d right ones, and %d ids are claimed"
                    .formatted(wanted, rows, right, claimed));
        }
    }

    /** Rows a second over the last two thirds, by the database's clock. */
    double rate() throws SQLException {
        return database.number("""
                select count(*) / extract(epoch from max(written_at) - min(start))
                from orders, (select percentile_disc(1 / 3.0) within group (order by written_at) as start from orders) as third
                where written_at > start
                """);
    }
}
