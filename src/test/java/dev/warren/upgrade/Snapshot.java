package dev.warren.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Delivery;
import dev.warren.message.JsonText;
import dev.warren.message.WireForm;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The files that hold what release 0.1.0 left in its database and its broker, and what its API said about that. */
final class Snapshot {
    private static final Path FOLDER = Path.of("src/test/resources/upgrade/0.1.0");

    private Snapshot() {}

    /** Empties the broker's queues. The answers are by the path of their request. */
    static void save(TestDatabase database, TestBroker broker, JsonObject answers) throws IOException {
        Files.createDirectories(FOLDER);
        saveDatabase(database);
        saveBroker(broker);
        write("answers.json", answers);
    }

    static JsonObject answers() throws IOException {
        return read("answers.json");
    }

    /** Moves each of Warren's times forward, so that the release was killed just now, and returns by how much. */
    static Duration restore(TestDatabase database) throws IOException {
        database.execute(Files.readString(FOLDER.resolve("database.sql")));
        long seconds = database.number("select extract(epoch from now() - max(seen_at))::bigint from warren.instance");
        database.column("""
                select format('update warren.%I set %2$I = %2$I + make_interval(secs => %s)', table_name, column_name, ?)
                from information_schema.columns where table_schema = 'warren' and udt_name = 'timestamptz'
                """, seconds).forEach(update -> database.execute((String) update));
        return Duration.ofSeconds(seconds);
    }

    static void restore(TestBroker broker) throws IOException {
        JsonObject saved = read("broker.json");
        broker.manage(
                "POST",
                "definitions/" + broker.virtualHost(),
                saved.get("definitions").toString());
        Base64.Decoder base64 = Base64.getDecoder();
        for (JsonObject message : saved.getJsonArray("messages").getValuesAs(JsonObject.class)) {
            broker.publish(
                    message.getString("exchange"),
                    message.getString("routingKey"),
                    WireForm.decode(base64.decode(message.getString("properties"))),
                    base64.decode(message.getString("body")));
        }
    }

    private static void saveDatabase(TestDatabase database) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        "pg_dump",
                        "--inserts",
                        "--no-owner",
                        "--exclude-table-data=warren.login_key",
                        "-U",
                        database.user(),
                        "-d",
                        database.url().replace("jdbc:", ""))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("PGPASSWORD", database.password());
        Process dump = command.start();
        // Without comments, and the commands that only psql knows.
        List<String> lines = dump.inputReader()
                .lines()
                .filter(line -> !line.matches("|--.*|\\\\(un)?restrict .*"))
                .toList();
        assertThat(dump.onExit().join().exitValue()).isZero();
        Files.write(FOLDER.resolve("database.sql"), lines);
    }

    private static void saveBroker(TestBroker broker) throws IOException {
        JsonObject all = broker.manage("GET", "definitions/" + broker.virtualHost(), null)
                .asJsonObject();
        JsonObjectBuilder definitions = JsonText.PROVIDER.createObjectBuilder();
        List.of("exchanges", "queues", "bindings").forEach(kind -> definitions.add(kind, all.get(kind)));
        JsonArrayBuilder messages = JsonText.PROVIDER.createArrayBuilder();
        Base64.Encoder base64 = Base64.getEncoder();
        for (JsonObject queue : all.getJsonArray("queues").getValuesAs(JsonObject.class)) {
            for (Delivery message : takeAll(broker, queue.getString("name"))) {
                messages.add(JsonText.PROVIDER
                        .createObjectBuilder()
                        .add("exchange", message.getEnvelope().getExchange())
                        .add("routingKey", message.getEnvelope().getRoutingKey())
                        .add("properties", base64.encodeToString(WireForm.encode(message.getProperties())))
                        .add("body", base64.encodeToString(message.getBody())));
            }
        }
        write(
                "broker.json",
                JsonText.PROVIDER
                        .createObjectBuilder()
                        .add("definitions", definitions)
                        .add("messages", messages)
                        .build());
    }

    /** A queue with a single active consumer refuses basic.get. */
    private static List<Delivery> takeAll(TestBroker broker, String queue) {
        int count = broker.ready(queue);
        List<Delivery> taken = new CopyOnWriteArrayList<>();
        return broker.with(channel -> {
            channel.basicConsume(queue, true, (tag, message) -> taken.add(message), tag -> {});
            Waiting.until(() -> taken.size() == count);
            return taken;
        });
    }

    private static JsonObject read(String file) throws IOException {
        return JsonText.parse(Files.readString(FOLDER.resolve(file))).asJsonObject();
    }

    /** One line for each member, so that the files stay short. */
    private static void write(String file, JsonObject json) throws IOException {
        Files.writeString(
                FOLDER.resolve(file),
                json.entrySet().stream()
                        .map(member -> JsonText.PROVIDER.createValue(member.getKey()) + ": " + member.getValue())
                        .collect(Collectors.joining(",\n", "{\n", "\n}\n")));
    }
}
