package example.caller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.OutboundMessage;
import dev.warren.binding.BodyCodec;
import dev.warren.client.BulkRequest;
import dev.warren.client.DeadLetterFilter;
import dev.warren.client.NotSentException;
import dev.warren.client.UnconfirmedException;
import dev.warren.client.WarrenClient;
import dev.warren.client.WarrenException;
import dev.warren.message.JsonText;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Application;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.eclipse.microprofile.rest.client.RestClientBuilder;
import org.eclipse.microprofile.rest.client.inject.RestClient;

/** An application that has the library for its client alone. A test calls the client's methods through it. */
@Path("/")
@ApplicationScoped
public class Calls {
    @ApplicationPath("/calls")
    public static class Root extends Application {}

    private final Map<String, WarrenClient> byUrl = new ConcurrentHashMap<>();

    @Inject
    @RestClient
    WarrenClient injected;

    /**
     * Answers with the result as JSON, or with the exception.
     *
     * @param url where to call, as the admin; without it, the injected client calls
     * @param arguments a JSON array
     */
    @POST
    @Path("{method}")
    public byte[] call(@PathParam("method") String name, @QueryParam("url") String url, byte[] arguments)
            throws IllegalAccessException, IOException {
        JsonArray given = JsonText.parse(new String(arguments, UTF_8)).asJsonArray();
        Method method = Arrays.stream(WarrenClient.class.getMethods())
                .filter(one -> one.getName().equals(name) && one.getParameterCount() == given.size())
                .findFirst()
                .orElseThrow();
        Object[] values = IntStream.range(0, given.size())
                .mapToObj(i -> value(given.get(i), method.getGenericParameterTypes()[i]))
                .toArray();
        Map<String, Object> answer = new HashMap<>();
        try {
            Object result = method.invoke(url == null ? injected : byUrl.computeIfAbsent(url, Calls::built), values);
            if (result instanceof InputStream stream) {
                try (stream) {
                    result = stream.readAllBytes();
                }
            }
            answer.put("result", result instanceof byte[] bytes ? new String(bytes, UTF_8) : result);
            answer.put("text", String.valueOf(result));
        } catch (InvocationTargetException e) {
            answer.put("thrown", e.getCause().getClass().getSimpleName());
            answer.put("message", e.getCause().getMessage());
            if (e.getCause() instanceof WarrenException refused) {
                answer.put("problem", refused.status() + " " + refused.problem());
                answer.put(
                        "id",
                        refused instanceof NotSentException notSent
                                ? notSent.id()
                                : refused instanceof UnconfirmedException unconfirmed ? unconfirmed.id() : "");
            }
        }
        return BodyCodec.toJson(answer).getBytes(UTF_8);
    }

    private static WarrenClient built(String url) {
        return RestClientBuilder.newBuilder()
                .baseUri(URI.create(url))
                .header("Authorization", System.getenv("CALLER_AUTHORIZATION"))
                .build(WarrenClient.class);
    }

    private static Object value(JsonValue json, java.lang.reflect.Type type) {
        if (type == OutboundMessage.class) {
            return message(json.asJsonObject());
        }
        if (type == byte[].class) {
            return ((JsonString) json).getString().getBytes(UTF_8);
        }
        if (type == DeadLetterFilter.class) {
            return filter(json.asJsonObject());
        }
        if (type == BulkRequest.class) {
            return new BulkRequest(
                    filter(json.asJsonObject()), 10L, 100.0, json.asJsonObject().getBoolean("dryRun"));
        }
        return json.equals(JsonValue.NULL) ? null : BodyCodec.fromJson(json.toString(), type);
    }

    private static DeadLetterFilter filter(JsonObject json) {
        return new DeadLetterFilter()
                .queue(json.getString("queue"))
                .text(json.getString("text"))
                .since(Instant.EPOCH);
    }

    private static OutboundMessage message(JsonObject json) {
        String text = json.getString("body");
        Object body = json.containsKey("bytes") ? text.getBytes(UTF_8) : text;
        OutboundMessage message = OutboundMessage.toExchange(json.getString("exchange", ""), json.getString("to"), body)
                .withId(json.getString("id", null))
                .withKey(json.getString("key", null))
                .withType("kind")
                .withCorrelationId("thread-1")
                .withPriority(3)
                .withTtl(Duration.ofMinutes(5))
                .withHeader("Colour", json.getString("colour", "red"));
        return json.containsKey("delayed") ? message.withDelay(Duration.ofHours(1)) : message;
    }
}
