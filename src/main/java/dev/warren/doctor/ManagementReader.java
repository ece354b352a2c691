package dev.warren.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A series of requests with one deadline, and a budget of pages and bytes for each list. */
final class ManagementReader {
    static final int PAGE_SIZE = 500;
    static final int MAX_PAGES = 10;
    static final int MAX_BYTES = 4 << 20;

    private static final String NOT_THE_API = "The answer is not that of RabbitMQ's"
            + " management API: check the port and the path in WARREN_BROKER_MANAGEMENT_URI.";

    private final ManagementClient client;
    private final long deadline;

    ManagementReader(ManagementClient client, Duration timeout) {
        this.client = client;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** One object, which must have the given field. */
    ApiObject object(String path, String field) throws ManagementException {
        return objectWith(get(path, MAX_BYTES), field);
    }

    Set<String> loginTags() throws ManagementException {
        return object("whoami", "tags").list("tags").stream()
                .map(FindingText::unquoted)
                .collect(Collectors.toSet());
    }

    /** A list that the broker cannot page. */
    List<ApiObject> list(String path) throws ManagementException {
        if (parse(get(path, MAX_BYTES)) instanceof JsonArray array) {
            return array.stream().map(ApiObject::new).toList();
        }
        throw new ManagementException(NOT_THE_API);
    }

    /** The same, with a failure as the listing's gap. */
    ApiList listOrGap(String path) {
        try {
            return new ApiList(list(path), List.of());
        } catch (ManagementException e) {
            return ApiList.unavailable(e.why());
        }
    }

    void send(String method, String path, @Nullable JsonObject body) throws ManagementException {
        client.call(method, path, body, deadline, MAX_BYTES);
    }

    /** Keeps the pages that it got, even if it cannot get them all. */
    ApiList paged(String path, String columns) {
        List<ApiObject> items = new ArrayList<>();
        int bytesLeft = MAX_BYTES;
        try {
            for (int number = 1; ; number++) {
                byte[] answer =
                        get(path + "?page=" + number + "&page_size=" + PAGE_SIZE + "&columns=" + columns, bytesLeft);
                bytesLeft -= answer.length;
                ApiObject page = objectWith(answer, "page_count");
                page.list("items").forEach(item -> items.add(new ApiObject(item)));
                if (number >= page.count("page_count")) {
                    return new ApiList(items, List.of());
                }
                if (number == MAX_PAGES) {
                    throw new ManagementException(
                            "The broker is too large: the doctor read " + FindingText.number(items.size()) + " of its "
                                    + FindingText.number(page.count("total_count")) + " " + path + ".");
                }
            }
        } catch (ManagementException e) {
            return new ApiList(items, List.of(e.why()));
        }
    }

    private byte[] get(String path, int maxBytes) throws ManagementException {
        return client.call("GET", path, null, deadline, maxBytes);
    }

    private static ApiObject objectWith(byte[] answer, String field) throws ManagementException {
        ApiObject item = new ApiObject(parse(answer));
        if (!item.has(field)) {
            throw new ManagementException(NOT_THE_API);
        }
        return item;
    }

    private static JsonValue parse(byte[] answer) throws ManagementException {
        try {
            return JsonText.parse(new String(answer, UTF_8));
        } catch (UnreadableMessage e) {
            throw new ManagementException(NOT_THE_API);
        }
    }
}
