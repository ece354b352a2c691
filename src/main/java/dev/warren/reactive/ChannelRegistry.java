package dev.warren.reactive;

import static java.util.Objects.requireNonNull;

import dev.warren.config.Settings;
import dev.warren.handler.ApplicationHandlers;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.SignatureRules;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** The connector's channels. They are wired before Warren starts, and checked when it does, where errors are readable. */
@Singleton
class ChannelRegistry implements ApplicationHandlers {
    private final BeanManager beans;
    private final Map<Method, Bean<?>> methods;
    private final ChannelGraph graph;
    private final HandlerInvoker invoker;
    private final ChannelSender sender;
    private final Provider<Settings> settings;
    private final Map<Bean<?>, Object> instances = new HashMap<>();
    private final CreationalContext<?> dependents;
    private final List<ChannelSettings> incoming = new CopyOnWriteArrayList<>();
    private final Map<String, OutgoingChannel> outgoing = new ConcurrentHashMap<>();

    @Inject
    ChannelRegistry(BeanManager beans, HandlerInvoker invoker, ChannelSender sender, Provider<Settings> settings) {
        this.beans = beans;
        this.dependents = beans.createCreationalContext(null);
        this.methods = beans.getExtension(ChannelExtension.class).methods();
        this.graph = new ChannelGraph(
                List.copyOf(methods.keySet()), key -> ConfigProvider.getConfig().getOptionalValue(key, String.class));
        this.invoker = invoker;
        this.sender = sender;
        this.settings = settings;
    }

    void addIncoming(ChannelSettings channel) {
        incoming.add(channel);
    }

    OutgoingChannel addOutgoing(ChannelSettings channel) {
        return outgoing.computeIfAbsent(
                channel.channel(), name -> new OutgoingChannel(channel, graph.hasCaller(name), sender));
    }

    @Override
    public List<Found> find() {
        List<Found> found = incoming.stream().map(this::found).toList();
        outgoing.values().forEach(OutgoingChannel::start);
        return found;
    }

    private Found found(ChannelSettings channel) {
        List<Method> chain = graph.chainFrom(channel.channel());
        Outgoing end = chain.get(chain.size() - 1).getAnnotation(Outgoing.class);
        IncomingChannel handler = new IncomingChannel(
                settings.get().javaQueue(channel.queue()),
                chain.stream().map(this::onItsBean).toList(),
                message -> requireNonNull(outgoing.get(end.value()), "The outgoing channel is disabled")
                        .onNext(message),
                invoker);
        return new Found(channel.queue(), SignatureRules.name(chain.get(0)), handler, handler.parameter.eventTypes());
    }

    /** A dependent bean too has one instance for all messages, as the specification says. */
    private ChannelMethod onItsBean(Method method) {
        return new ChannelMethod(
                method,
                instances.computeIfAbsent(
                        requireNonNull(methods.get(method)),
                        bean -> beans.getReference(bean, bean.getBeanClass(), dependents)));
    }

    void stop(@Observes Shutdown event) {
        outgoing.values().forEach(OutgoingChannel::stop);
    }

    @PreDestroy
    void destroyDependentBeans() {
        dependents.release();
    }

    /** A stream that has ended in an error never runs again, and only a restart fixes that. */
    @Produces
    @Liveness
    HealthCheck alive() {
        return () -> {
            List<String> failed = outgoing.values().stream()
                    .filter(OutgoingChannel::failed)
                    .map(channel -> channel.settings.channel())
                    .toList();
            return HealthCheckResponse.named("warren-channels")
                    .withData("dead", failed.isEmpty() ? "none" : String.join(", ", failed))
                    .status(failed.isEmpty())
                    .build();
        };
    }
}
