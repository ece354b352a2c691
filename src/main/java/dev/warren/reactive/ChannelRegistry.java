package dev.warren.reactive;

import dev.warren.handler.ApplicationHandlers;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.HandlerParameter;
import dev.warren.handler.SignatureRules;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/** The connector's channels. They are wired before Warren starts, and checked when it does, where errors are readable. */
@Singleton
class ChannelRegistry implements ApplicationHandlers {
    private final ChannelGraph graph;
    private final HandlerInvoker invoker;
    private final ChannelSender sender;
    private final List<IncomingChannel> incoming = new CopyOnWriteArrayList<>();
    private final List<OutgoingChannel> outgoing = new CopyOnWriteArrayList<>();

    @Inject
    ChannelRegistry(BeanManager beans, HandlerInvoker invoker, ChannelSender sender) {
        this.graph = new ChannelGraph(
                beans.getExtension(ChannelExtension.class).methods(),
                key -> ConfigProvider.getConfig().getOptionalValue(key, String.class));
        this.invoker = invoker;
        this.sender = sender;
    }

    IncomingChannel incoming(ChannelSettings settings) {
        IncomingChannel channel = new IncomingChannel(settings);
        incoming.add(channel);
        return channel;
    }

    OutgoingChannel outgoing(ChannelSettings settings) {
        OutgoingChannel channel = new OutgoingChannel(settings, graph.hasCaller(settings.channel()), sender);
        outgoing.add(channel);
        return channel;
    }

    @Override
    public List<Found> find() {
        List<Found> found = new ArrayList<>();
        for (IncomingChannel channel : incoming) {
            List<Method> chain = graph.chainFrom(channel.settings.channel());
            HandlerParameter parameter = HandlerParameter.of(ChannelGraph.payloadType(chain.get(0)));
            found.add(new Found(
                    channel.settings.queue(),
                    SignatureRules.name(chain.get(0)),
                    channel.handler(chain, parameter, invoker),
                    parameter.eventTypes()));
        }
        outgoing.forEach(OutgoingChannel::start);
        return found;
    }

    void stop(@Observes Shutdown event) {
        outgoing.forEach(OutgoingChannel::stop);
    }

    /** A stream that has ended in an error never runs again, and only a restart fixes that. */
    @Produces
    @Liveness
    HealthCheck alive() {
        return () -> {
            List<String> failed = Stream.concat(
                            incoming.stream()
                                    .filter(IncomingChannel::failed)
                                    .map(channel -> channel.settings.channel()),
                            outgoing.stream()
                                    .filter(OutgoingChannel::failed)
                                    .map(channel -> channel.settings.channel()))
                    .toList();
            return HealthCheckResponse.named("warren-channels")
                    .withData("dead", failed.isEmpty() ? "none" : String.join(", ", failed))
                    .status(failed.isEmpty())
                    .build();
        };
    }
}
