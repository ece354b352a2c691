package dev.warren.matrix;

import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.matrix.app.Purchases;
import dev.warren.testing.Api;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.WebhookServer;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** What each variant of {@code ./warren test --matrix} runs: every main path once, on one server. */
final class Scenario implements AutoCloseable {
    private static final String SETTINGS = """
            # The purge runs as often as the shortest retention.
            warren.discarded.retention=1s
            warren.queue-defaults.retry=300ms
            warren.queue.orders.name=shop.orders
            warren.queue.orders.bindings=events:order.*
            warren.queue.ledger.name=shop.ledger
            warren.queue.ledger.ordered=true
            warren.queue.ledger.shards=2
            warren.queue.audit.name=shop.audit
            warren.queue.audit.handler=sql
            warren.queue.audit.sql=insert into audit (id, queue) values (:id, :queue)
            warren.queue.hooks.name=shop.hooks
            warren.queue.hooks.handler=webhook
            """;

    private static final List<String> ACCOUNTS = List.of("ann", "bob", "cat", "dan");
    private static final int BOOKINGS = 25;

    final WarrenServer server;
    private final String name;
    private final TestBroker broker;
    private final TestDatabase database;
    private final WebhookServer receiver = new WebhookServer();
    private final Api api;

    /** Lays the server out, for the variant to change before {@link #run}. */
    Scenario(String name, TestBroker broker, TestDatabase database) {
        this.name = name;
        this.broker = broker;
        this.database = database;
        // Warren has a table named audit too.
        database.execute("""
                create table purchase (id varchar(255) primary key, platform varchar(255),
                                       cents int not null constraint not_free check (cents > 0));
                create table ledger (seq serial, account text, cents int);
                create table audit (id text, queue text)""");
        broker.with(channel -> channel.exchangeDeclare("events", "topic", true));
        server = new WarrenServer("matrix-" + name, broker, database)
                .war(Wars.with(Purchases.class))
                .settings(SETTINGS)
                .env("WARREN_QUEUE_HOOKS_URL", receiver.url())
                .env("WARREN_QUEUE_HOOKS_SECRET", WebhookServer.SECRET);
        api = server.api();
    }

    /** Prints and returns the versions that it ran on. */
    String run() throws Exception {
        server.start();
        eventually(() -> assertThat(List.of("shop.orders", "shop.ledger", "shop.audit", "shop.hooks"))
                .map(api::queue)
                .allMatch(queue -> queue.getString("state").equals("running")));
        repeatTakesNoEffect();
        failedAttemptIsRolledBackAndRetried();
        deadLetterIsReplayed();
        delayedMessageWaits();
        eachKeyKeepsItsOrder();
        eachCommitSentItsMessagesOnce();
        purgeDeletesOnlyOldIds();
        // Hibernate logs each refused statement.
        assertThat(server.log().lines()).noneMatch(line -> line.contains(" E ") && !line.contains("not_free"));

        String versions = "%s, PostgreSQL %s, RabbitMQ %s"
                .formatted(
                        database.column("select platform from purchase").get(0),
                        database.column("show server_version").get(0),
                        broker.with(channel ->
                                channel.getConnection().getServerProperties().get("version")));
        System.out.println("The variant " + name + " ran on " + versions);
        return versions;
    }

    private void repeatTakesNoEffect() {
        api.publish("shop.orders", "plain", order(1, false));
        api.awaitState("shop.orders", "plain", "processed");
        for (String id : List.of("plain", "external")) {
            broker.publish(
                    "events",
                    "order.placed",
                    TestBroker.persistent().messageId(id).build(),
                    order(1, false).getBytes(UTF_8));
        }
        api.awaitState("shop.orders", "external", "processed");
    }

    private void failedAttemptIsRolledBackAndRetried() {
        api.publish("shop.orders", "retried", order(2, true));
        api.awaitState("shop.orders", "retried", "processed");
    }

    private void deadLetterIsReplayed() {
        api.publish("shop.orders", "free", order(0, false));
        String letter = api.awaitDeadLetter("shop.orders", "free").getString("id");
        assertThat(api.get("/api/dead-letters/" + letter).text()).contains("not_free");

        database.execute("alter table purchase drop constraint not_free");
        assertThat(api.post("/api/dead-letters/" + letter + "/replay", "").status())
                .isBetween(200, 204);
        api.awaitState("shop.orders", "free", "processed");
    }

    private void delayedMessageWaits() {
        Instant due = Instant.now().plusSeconds(2);
        api.publish("shop.orders", "delayed", order(3, false), "Warren-Delay", "2s");
        api.awaitState("shop.orders", "delayed", "processed");
        assertThat(Instant.now()).isAfter(due);
    }

    /** Each key's fifth message fails once, and holds up those behind it. */
    private void eachKeyKeepsItsOrder() {
        List<Integer> amounts = IntStream.rangeClosed(1, BOOKINGS).boxed().toList();
        List<String> items = amounts.stream()
                .flatMap(cents -> ACCOUNTS.stream()
                        .map(key -> "{\"key\": \"%s\", \"body\": %s}".formatted(key, order(cents, cents == 5))))
                .toList();
        api.post("/api/queues/shop.ledger/batches", items.toString()).expect(202);

        for (String account : ACCOUNTS) {
            eventually(() -> assertThat(
                            database.column("select cents from ledger where account = ? order by seq", account))
                    .isEqualTo(amounts));
        }
    }

    private void eachCommitSentItsMessagesOnce() throws Exception {
        List<Object> ids = database.column("select id from purchase");
        assertThat(ids).hasSize(5 + ACCOUNTS.size() * BOOKINGS);
        eventually(() -> {
            assertThat(database.column("select id from public.audit")).containsExactlyInAnyOrderElementsOf(ids);
            assertThat(receiver.calls())
                    .map(call -> call.header("Warren-message-id"))
                    .containsExactlyInAnyOrder("plain", "external", "retried", "free", "delayed");
        });
        receiver.calls().get(0).verify();
        assertThat(database.column("select error from warren.attempt"))
                .as("no attempt failed but those that were meant to")
                .map(String::valueOf)
                .allMatch(error -> error.contains("first attempt") || error.contains("not_free"))
                .hasSizeGreaterThanOrEqualTo(2 + ACCOUNTS.size());
    }

    private void purgeDeletesOnlyOldIds() {
        String count = "select count(*) from warren.inbox where queue = ?";
        database.execute("update warren.inbox set processed_at = now() - interval '8 days' where queue = 'shop.audit'");

        eventually(() -> assertThat(database.number(count, "shop.audit")).isZero());
        assertThat(database.number(count, "shop.orders")).isEqualTo(5);
    }

    /** Expects the server to end with the status for a wrong setting, and returns what it printed. */
    String refusal() {
        int before = server.launch().console().length();
        eventually(() -> assertThat(server.isAlive()).as(server::console).isFalse());
        assertThat(server.awaitExit()).isEqualTo(78);
        return server.console().substring(before);
    }

    private static String order(int cents, boolean failsOnce) {
        return "{\"cents\": %d, \"failsOnce\": %b}".formatted(cents, failsOnce);
    }

    @Override
    public void close() {
        server.close();
        receiver.close();
    }
}
