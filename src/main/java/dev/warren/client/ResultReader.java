package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.binding.BodyCodec;
import dev.warren.message.UnreadableMessage;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;

/** Reads {@link Results} as strictly as a message's body, so that another server's answer is not taken for zeros. */
@Consumes(MediaType.APPLICATION_JSON)
public class ResultReader implements MessageBodyReader<Record> {
    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type.getEnclosingClass() == Results.class;
    }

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
}
