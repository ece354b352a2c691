package dev.warren;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Post a message, and have it handled once. */
class MainJobIT {
    @Test
    void twoHundredMessagesPostedTwiceGiveTwoHundredRows() {
        IntStream.range(0, 400)
                .parallel()
                .forEach(i -> API.publish("orders", "twice-" + i / 2, order(i / 2, "twice", 100)));
        API.publish("orders", "twice-last", order(-1, "twice-last", 100));

        eventually(() -> assertThat(rows("twice")).isEqualTo(200));
    }

    private static String order(int id, String customer, int cents) {
        return "{\"order_id\":" + id + ",\"customer\":\"" + customer + "\",\"amount_cents\":" + cents + "}";
    }

    private static long rows(String customer) {
        return DATABASE.number("select count(*) from orders where customer = ?", customer);
    }
}
