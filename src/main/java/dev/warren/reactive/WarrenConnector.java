package dev.warren.reactive;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.spi.Connector;
import org.eclipse.microprofile.reactive.messaging.spi.ConnectorFactory;
import org.eclipse.microprofile.reactive.messaging.spi.IncomingConnectorFactory;
import org.eclipse.microprofile.reactive.messaging.spi.OutgoingConnectorFactory;
import org.eclipse.microprofile.reactive.streams.operators.PublisherBuilder;
import org.eclipse.microprofile.reactive.streams.operators.ReactiveStreams;
import org.eclipse.microprofile.reactive.streams.operators.SubscriberBuilder;

/** The connector {@code warren-rabbitmq}. */
@ApplicationScoped
@Connector(ChannelExtension.CONNECTOR)
class WarrenConnector implements IncomingConnectorFactory, OutgoingConnectorFactory {
    @Inject
    ChannelRegistry channels;

    @Override
    public PublisherBuilder<? extends Message<?>> getPublisherBuilder(Config config) {
        channels.addIncoming(settings(config));
        // The stream stays open and empty: see IncomingChannel.
        return ReactiveStreams.fromCompletionStage(new CompletableFuture<Message<?>>());
    }

    @Override
    public SubscriberBuilder<? extends Message<?>, Void> getSubscriberBuilder(Config config) {
        return ReactiveStreams.fromSubscriber(channels.addOutgoing(settings(config)));
    }

    private static ChannelSettings settings(Config config) {
        return new ChannelSettings(
                config.getValue(ConnectorFactory.CHANNEL_NAME_ATTRIBUTE, String.class),
                config.getPropertyNames(),
                key -> config.getOptionalValue(key, String.class));
    }
}
