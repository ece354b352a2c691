package dev.warren.telemetry;

import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Spans with OpenTelemetry's messaging names. The context travels in the message's {@code traceparent} header, which is
 * stored with a retry or an outbox row, and is passed on even while this server records nothing.
 */
@Singleton
public class Traces {
    private static final TextMapPropagator W3C = W3CTraceContextPropagator.getInstance();

    private static final TextMapGetter<Envelope> FROM_HEADERS = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Envelope envelope) {
            return envelope.headers().keySet();
        }

        @Override
        public @Nullable String get(@Nullable Envelope envelope, String name) {
            return envelope == null ? null : envelope.header(name);
        }
    };

    /** One attempt at one message. */
    public final class Processing {
        private final Span span;

        private Processing(Span span) {
            this.span = span;
        }

        /** What the work sends and calls belongs to this trace. */
        public <T> T call(Callable<T> work) throws Exception {
            return Context.root().with(span).wrap(work).call();
        }

        /** The error's type is a word such as {@code rollback}; never its text, which may quote the body. */
        public void fail(String errorType) {
            span.setStatus(StatusCode.ERROR).setAttribute("error.type", errorType);
        }

        public void end() {
            span.end();
        }

        /** Has the span last until the current transaction ends, and fail if that rolls back. */
        public Processing endWithTransaction() {
            if (recording) {
                transactions.registerInterposedSynchronization(new Synchronization() {
                    @Override
                    public void beforeCompletion() {}

                    @Override
                    public void afterCompletion(int status) {
                        if (status != Status.STATUS_COMMITTED) {
                            fail("rollback");
                        }
                        end();
                    }
                });
            }
            return this;
        }
    }

    @Resource
    TransactionSynchronizationRegistry transactions;

    private final Processing untraced = new Processing(Span.getInvalid());
    private final Tracer tracer;
    private final boolean recording;

    @Inject
    Traces(OpenTelemetry telemetry) {
        tracer = telemetry.getTracer("dev.warren");
        // Never ended, so never exported: only the SDK gives a span an id.
        recording = tracer.spanBuilder("probe")
                .setNoParent()
                .startSpan()
                .getSpanContext()
                .isValid();
    }

    public Processing process(String queue, String id, int attempt, Envelope envelope) {
        if (!recording && envelope.headers().isEmpty()) {
            return untraced;
        }
        Context parent = W3C.extract(Context.root(), envelope, FROM_HEADERS);
        if (!recording) {
            return new Processing(Span.fromContext(parent));
        }
        return new Processing(
                start("process", SpanKind.CONSUMER, queue, id, parent).setAttribute("warren.attempt", attempt));
    }

    /** Records that a message was made, and returns the headers that make its consumer a part of the same trace. */
    public Map<String, String> create(String destination, String id) {
        Span span = recording ? start("create", SpanKind.PRODUCER, destination, id, Context.current()) : Span.current();
        if (recording) {
            span.end();
        }
        Map<String, String> headers = new HashMap<>();
        W3C.inject(Context.root().with(span), headers, (carrier, name, value) -> headers.put(name, value));
        return headers;
    }

    private Span start(String operation, SpanKind kind, String destination, String id, Context parent) {
        return tracer.spanBuilder(operation + " " + destination)
                .setParent(parent)
                .setSpanKind(kind)
                .setAttribute("messaging.system", "rabbitmq")
                .setAttribute("messaging.operation.name", operation)
                .setAttribute("messaging.operation.type", operation)
                .setAttribute("messaging.destination.name", destination)
                .setAttribute("messaging.message.id", Texts.forLog(id))
                .startSpan();
    }
}
