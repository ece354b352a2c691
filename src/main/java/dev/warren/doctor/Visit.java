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
final class Visit {
    static final int PAGE_SIZE = 500;
    static final int MOST_PAGES = 10;
    static final int MOST_BYTES = 4 << 20;

    private static final String STRANGE = "The answer from WARREN_BROKER_MANAGEMENT_URI is not that of RabbitMQ's"
            + " management API: check the port and the path.";

    private final ManagementClient client;
    private final long deadline;

    Visit(ManagementClient client, Duration patience) {
        this.client = client;
        this.deadline = System.nanoTime() + patience.toNanos();
    }

    /** One object, which must have the given field. */
    Item object(String path, String field) throws Unseen {
        return objectWith(get(path, MOST_BYTES), field);
    }

    Set<String> loginTags() throws Unseen {
        return object("whoami", "tags").list("tags").stream().map(Words::plain).collect(Collectors.toSet());
    }

    /** A list that the broker cannot page. */
    List<Item> list(String path) throws Unseen {
        if (parse(get(path, MOST_BYTES)) instanceof JsonArray array) {
            return array.stream().map(Item::new).toList();
        }
        throw new Unseen(STRANGE);
    }

    /** The same, with a failure as the listing's gap. */
    Listing whole(String path) {
        try {
            return new Listing(list(path), List.of());
        } catch (Unseen e) {
            return Listing.unseen(e.why());
        }
    }

    void send(String method, String path, @Nullable JsonObject body) throws Unseen {
        client.call(method, path, body, deadline, MOST_BYTES);
    }

    /** Keeps the pages that it got, even if it cannot get them all. */
    Listing paged(String path, String columns) {
        List<Item> items = new ArrayList<>();
        int bytesLeft = MOST_BYTES;
        try {
            for (int number = 1; ; number++) {
                byte[] answer =
                        get(path + "?page=" + number + "&page_size=" + PAGE_SIZE + "&columns=" + columns, bytesLeft);
                bytesLeft -= answer.length;
                Item page = objectWith(answer, "page_count");
                page.list("items").forEach(item -> items.add(new Item(item)));
                if (number >= page.count("page_count")) {
                    return new Listing(items, List.of());
                }
                if (number == MOST_PAGES) {
                    throw new Unseen("The broker is too large: the doctor read " + Words.number(items.size())
                            + " of its " + Words.number(page.count("total_count")) + " " + path + ".");
                }
            }
        } catch (Unseen e) {
            return new Listing(items, List.of(e.why()));
        }
    }

    private byte[] get(String path, int mostBytes) throws Unseen {
        return client.call("GET", path, null, deadline, mostBytes);
    }

    private static Item objectWith(byte[] answer, String field) throws Unseen {
        Item item = new Item(parse(answer));
        if (!item.has(field)) {
            throw new Unseen(STRANGE);
        }
        return item;
    }

    private static JsonValue parse(byte[] answer) throws Unseen {
        try {
            return JsonText.parse(new String(answer, UTF_8));
        } catch (UnreadableMessage e) {
            throw new Unseen(STRANGE);
        }
    }
}
