package dev.warren.test;

import static java.util.Objects.requireNonNull;

import dev.warren.OutboundMessage;
import dev.warren.PublishResult;
import dev.warren.PublishStatus;
import dev.warren.Publisher;
import dev.warren.ReplyException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link Publisher} that keeps its messages in memory. They stay if the handler then fails, as they would be sent. */
public final class RecordingPublisher extends MessageRecorder implements Publisher {
    private final List<OutboundMessage> sent = new CopyOnWriteArrayList<>();
    private volatile Function<OutboundMessage, @Nullable Object> responder = request -> {
        throw new ReplyException(
                ReplyException.Reason.NOT_FINISHED,
                requireNonNull(request.id()),
                "The test has set no reply. Call replyWith.");
    };

    /** Sets what {@link #request} returns or throws. Until then, each request ends as not finished. */
    public RecordingPublisher replyWith(Function<OutboundMessage, @Nullable Object> responder) {
        this.responder = responder;
        return this;
    }

    @Override
    public String send(OutboundMessage message) {
        return sendAll(List.of(message)).get(0).id();
    }

    @Override
    public List<PublishResult> sendAll(List<OutboundMessage> messages) {
        List<OutboundMessage> checked = messages.stream().map(this::checked).toList();
        sent.addAll(checked);
        return checked.stream()
                .map(message -> new PublishResult(requireNonNull(message.id()), PublishStatus.ACCEPTED, ""))
                .toList();
    }

    @Override
    public List<PublishResult> sendPacked(List<OutboundMessage> messages) {
        return sendAll(messages);
    }

    @Override
    @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive
    public <R> @Nullable R request(OutboundMessage message, Class<R> replyType, Duration timeout) {
        OutboundMessage request = checked(message);
        sent.add(request);
        return (R) responder.apply(request);
    }

    @Override
    public List<OutboundMessage> messages() {
        return List.copyOf(sent);
    }
}
