package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The manual's examples, and what the library does and does not bring into it. */
abstract class ShopCases {
    private final Api shop = servers.shopApi();
    private final Api console = servers.stock.api();

    @Test
    void anOrderIsStoredAndItsReceiptMailed() {
        place(1, 1250).expect(201);

        until(() -> !servers.mail.receivedBy("c1@example.com").isEmpty());
        assertThat(servers.mail.receivedBy("c1@example.com").get(0).bytes())
                .asString(UTF_8)
                .contains("12.50");
        assertThat(state(1)).containsExactly("placed");
    }

    @Test
    void anOrderThatFailsToCommitMailsNothing() {
        place(2, 100).expect(201);
        assertThat(place(2, 200).status()).isEqualTo(500);
        place(3, 300).expect(201);

        eventually(() -> assertThat(servers.mail.receivedBy("c3@example.com")).hasSize(1));
        eventually(() -> assertThat(servers.database.number("select count(*) from warren.held where queue = 'email'"))
                .isZero());
        eventually(() -> assertThat(console.queue("email").getInt("ready")).isZero());
        eventually(() -> assertThat(servers.mail.receivedBy("c2@example.com")).hasSize(1));
    }

    @Test
    void theStockWarListsTheShopsQueuesAndReplaysItsDeadLetters() {
        eventually(() -> assertThat(console.get("/api/queues").expect(200).items())
                .extracting(queue -> queue.getString("name"))
                .contains("orders", "payments", "email", "shipments", "deliveries"));
        console.publish("payments", "pay-4", "{\"orderId\":4}");
        JsonObject letter = console.awaitDeadLetter("payments", "pay-4");
        assertThat(letter.getString("error")).isEqualTo("there is no such order");

        console.publish("purchases", "order-4", order(4, 400));
        console.awaitState("purchases", "order-4", "processed");
        console.post("/api/dead-letters/" + letter.getString("id") + "/replay", "")
                .expect(200);

        eventually(() -> assertThat(shop.get("/api/labels/waiting").text()).isEqualTo("1"));
        assertThat(servers.database.column("select reference from payments")).containsExactly("pay-4");
        assertThat(state(4)).containsExactly("shipped");
        String label = servers.takeText("labels");
        assertThat(label).isEqualTo("{\"email\":\"c4@example.com\",\"orderId\":4}");
        console.publish("deliveries", "delivered-4", label);
        eventually(() -> assertThat(state(4)).containsExactly("delivered"));
    }

    @Test
    void thePublisherAndTheClientSend() {
        String viewId = shop.post("/api/page-views", "/hats").expect(200).text();
        String restockId = shop.post("/api/restocks", "hat").expect(200).text();

        assertThat(servers.broker.take("page-views").getProps().getMessageId()).isEqualTo(viewId);
        assertThat(servers.broker.take("restock").getProps().getMessageId()).isEqualTo(restockId);
    }

    @Test
    void theSqlHandlerNamesAFieldThoughTheApplicationCannotSeeTheDriver() {
        servers.broker.publish("addresses", "bad-address", "{\"id\": \"a\", \"address\": \"nowhere\"}");

        assertThat(console.awaitDeadLetter("addresses", "bad-address").getString("error"))
                .contains("field \"address\"");
    }

    @Test
    void theLibraryTakesOverNoUrlNoErrorAndNoBean() {
        for (String path : List.of("/api/queues", "/api/api/queues", "/console", "/")) {
            Api.Answer answer = shop.get(path).expect(404);
            assertThat(answer.text()).doesNotContainIgnoringCase("warren");
        }
        assertThat(shop.get("/api/probe/raw/entity-managers").text()).isEqualTo("0");
    }

    @Test
    void theLibraryHoldsOnlyItsOwnFiles() throws IOException {
        assertThat(entries(ShopBuild.LIBRARY))
                .contains("META-INF/warren-orm.xml", "dev/warren/client/WarrenClient.class")
                .noneMatch(name -> name.matches("dev/warren/(rest|console)/.*"))
                .allMatch(
                        name -> name.matches(
                                "dev/warren/.*|db/(warren|callback)/.*|META-INF/(MANIFEST.MF|beans.xml|warren-orm.xml|(services|maven)/.*)"));
    }

    @Test
    void theShopGetsTheLibrarysDependenciesAndNotTheConsoles() throws IOException {
        assertThat(String.join(" ", entries(servers.shopWar)))
                .contains("lib/amqp-client", "lib/flyway-core", "lib/angus-mail")
                .doesNotContain("lib/jte", "lib/htmx", "lib/uplot", "lib/postgresql", "lib/jakarta");
    }

    @Test
    void eachRequestHasAChannelToItselfAndTheirNumberIsBounded() {
        ExecutorService callers = Executors.newCachedThreadPool();
        List<CompletableFuture<String>> held = IntStream.range(0, 36)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> shop.post("/api/probe/raw/hold", "").text(), callers))
                .toList();
        callers.shutdown();
        eventually(() -> assertThat(counts()).isEqualTo("36 arrived, at most 32 at once, 0 closed"));
        shop.post("/api/probe/gates/raw", "");

        assertThat(held).extracting(CompletableFuture::join).containsOnly("true");
        eventually(() -> assertThat(counts()).isEqualTo("36 arrived, at most 32 at once, 36 closed"));
    }

    @Test
    void theChannelIsOnThePublishingConnectionAndStaysOnItsThread() {
        assertThat(shop.get("/api/probe/raw/connection").text()).startsWith("warren-publish ");
        assertThat(shop.get("/api/probe/raw/consume").text()).contains("Consume with @Handles");
        assertThat(shop.get("/api/probe/raw/other-thread").text()).isEqualTo("refused");
    }

    private String counts() {
        return shop.get("/api/probe/raw/counts").text();
    }

    private Api.Answer place(int id, int cents) {
        return shop.post("/api/purchases", order(id, cents), "Content-Type", "application/json");
    }

    private static String order(int id, int cents) {
        return "{\"id\":" + id + ",\"email\":\"c" + id + "@example.com\",\"amountCents\":" + cents + "}";
    }

    private static List<Object> state(long id) {
        return servers.database.column("select state from purchases where id = ?", id);
    }

    private static List<String> entries(Path archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }
}
