package dev.warren.test;

import dev.warren.OutboundMessage;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.publish.MessagePreparer;
import dev.warren.publish.PreparedMessage;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@link RecordingOutbox} and {@link RecordingPublisher} share. Both refuse a message as Warren would. */
public abstract class MessageRecorder {
    private final MessagePreparer preparer;

    MessageRecorder() {
        Settings settings = TestSettings.OFFLINE.read();
        Map<String, QueueSettings> queues =
                settings.queues().stream().collect(Collectors.toMap(QueueSettings::name, queue -> queue));
        preparer = new MessagePreparer(queues::get, settings);
    }

    /** In the order of sending, each with the id and the correlation id that Warren would give it. */
    public abstract List<OutboundMessage> messages();

    /** The bodies of that class among the {@link #messages}. */
    public <T> List<T> bodies(Class<T> type) {
        return messages().stream()
                .map(OutboundMessage::body)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    OutboundMessage checked(OutboundMessage message) {
        PreparedMessage prepared = preparer.prepare(message);
        return message.withId(prepared.id())
                .withCorrelationId(prepared.envelope().properties().getCorrelationId());
    }
}
