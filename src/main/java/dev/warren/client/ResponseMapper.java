package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.binding.BodyCodec;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.MessageBodyReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.eclipse.microprofile.rest.client.ext.ResponseExceptionMapper;

/** Turns an answer into one of the {@link Results}, or a {@link WarrenException}. It applies to {@link WarrenClient} alone. */
@Consumes(MediaType.APPLICATION_JSON)
public class ResponseMapper
        implements ResponseExceptionMapper<WarrenException>, ClientResponseFilter, MessageBodyReader<Record> {
    static final String UNEXPECTED = "unexpected";

    /** The problem of a batch in which some items were accepted, and others not. */
    static final String PARTLY_SENT = "partly-sent";

    private static final String TYPES = "urn:warren:problem:";

    /**
     * Hands a publish its refusal, or the head of its reply. The {@code publish} methods are default methods, and RESTEasy outside Liberty runs an
     * exception mapper only after such a method has returned.
     */
    @Override
    public void filter(ClientRequestContext request, ClientResponseContext response) throws IOException {
        if (!(request.getProperty(PublishRequest.class.getName()) instanceof PublishRequest publication)) {
            return;
        }
        if (response.getStatus() >= 300) {
            byte[] body = response.hasEntity() ? response.getEntityStream().readAllBytes() : new byte[0];
            response.setEntityStream(new ByteArrayInputStream(body));
            publication.refusal = read(response.getStatus(), body);
        } else if (response.getHeaderString("Preference-Applied") != null) {
            publication.waited =
                    new PublishRequest.Waited(response.getStatus(), response.getHeaderString("Content-Type"));
        }
    }

    @Override
    public boolean handles(int status, MultivaluedMap<String, Object> headers) {
        return status >= 300;
    }

    @Override
    public WarrenException toThrowable(Response response) {
        return read(response.getStatus(), response.hasEntity() ? response.readEntity(byte[].class) : new byte[0]);
    }

    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type.getEnclosingClass() == Results.class;
    }

    /** As strictly as a message's body, so that another server's answer is not taken for zeros. */
    @Override
    public Record readFrom(
            Class<Record> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream body)
            throws IOException {
        try {
            return type.cast(BodyCodec.fromJson(new String(body.readAllBytes(), UTF_8), genericType));
        } catch (UnreadableMessage e) {
            // Not as the cause: a handler that makes this call would take it for its own message's permanent failure.
            throw new ProcessingException("The answer is not Warren's. " + e.getMessage());
        }
    }

    static WarrenException read(int status, byte[] body) {
        JsonObject problem = JsonText.objectOrEmpty(new String(body, UTF_8));
        String type = problem.getString("type", "");
        if (!type.startsWith(TYPES)) {
            return new WarrenException(
                    status, UNEXPECTED, "The answer, with status " + status + ", is not Warren's.", null);
        }
        boolean partly = problem.get("results") instanceof JsonArray results
                && results.stream().anyMatch(item -> item instanceof JsonObject one && one.getInt("status", 0) == 202);
        return new WarrenException(
                status, partly ? PARTLY_SENT : type.substring(TYPES.length()), problem.getString("detail", ""), null);
    }
}
