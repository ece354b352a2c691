package dev.warren.consumer;

import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Two instances share an ordered queue's shards, and a new number of shards strands nothing. */
class ReshardingIT {
    private static final String SETTINGS = """
            warren.queue.loose.handler=sql
            warren.queue.loose.sql=insert into done (queue, key, n) values ('loose', :key, :n)
            warren.queue.loose.shards=%1$d
            warren.queue.strict.handler=sql
            warren.queue.strict.sql=insert into done (queue, key, n) values ('strict', :key, :n)
            warren.queue.strict.shards=%1$d
            warren.queue.strict.ordered=true
            warren.queue.strict.key=/key
            warren.queue.theirs.handler=sql
            warren.queue.theirs.sql=insert into done (queue, key, n) values ('theirs', :key, :n)
            """;

    @Test
    void shardsSpreadMoveAndChangeInNumber() {
        try (TestBroker broker = new TestBroker();
                TestDatabase database = TestDatabase.create();
                WarrenServer four = new WarrenServer("four-shards", broker, database).settings(SETTINGS.formatted(4));
                WarrenServer two = new WarrenServer("two-shards", broker, database).settings(SETTINGS.formatted(2))) {
            database.execute("create table done (seq bigserial, queue text, key int, n int)");
            broker.with(channel -> channel.queueDeclare("theirs", true, false, false, null));
            broker.publish("theirs", "early", "{\"key\":0,\"n\":0}");
            Api api = four.start().api();
            api.awaitState("theirs", "early", "processed");
            assertThat(api.queue("theirs").toString()).contains("inequivalent arg");

            api.post("/api/queues/loose/pause", "");
            send(api, "loose", 0);
            two.start();

            // The ordered queue is in use, so the newcomer keeps its four shards, and takes some of them.
            eventually(() -> assertThat(two.api().queue("strict").toString()).contains("shards=2 is not in effect"));
            eventually(() -> assertThat(consumersByInstance(database)).containsExactlyInAnyOrder(2, 3));
            send(api, "strict", 0);
            four.kill();
            send(two.api(), "strict", 200);
            two.api().post("/api/queues/loose/resume", "");

            until(() -> database.number("select count(*) from done where queue <> 'theirs'") == 600);
            assertThat(database.number("""
                    select count(*) from (select n, lag(n) over (partition by key order by seq) as before from done
                                          where queue = 'strict') as pairs where before >= n
                    """)).isZero();
        }
    }

    private static void send(Api api, String queue, int from) {
        api.post(
                        "/api/queues/" + queue + "/batches",
                        IntStream.range(from, from + 200)
                                .mapToObj(n -> "{\"body\":{\"key\":" + n % 20 + ",\"n\":" + n + "}}")
                                .collect(Collectors.joining("\n")))
                .expect(202);
    }

    private static List<Object> consumersByInstance(TestDatabase database) {
        return database.column("select (report ->> 'consumers')::int from warren.queue_report where queue = 'strict'");
    }
}
