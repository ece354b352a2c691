package dev.warren.reactive;

import dev.warren.handler.ApplicationHandlers;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.Signatures;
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

/** The connector's channels. They are wired before Warren starts, and judged when it does, where errors are readable. */
@Singleton
class Channels implements ApplicationHandlers {
    private final Wiring wiring;
    private final HandlerInvoker invoker;
    private final Dispatch dispatch;
    private final List<Source> sources = new CopyOnWriteArrayList<>();
    private final List<Sink> sinks = new CopyOnWriteArrayList<>();

    @Inject
    Channels(BeanManager beans, HandlerInvoker invoker, Dispatch dispatch) {
        this.wiring = new Wiring(
                beans.getExtension(ChannelExtension.class).methods(),
                key -> ConfigProvider.getConfig().getOptionalValue(key, String.class));
        this.invoker = invoker;
        this.dispatch = dispatch;
    }

    Source incoming(ChannelSettings settings) {
        Source source = new Source(settings);
        sources.add(source);
        return source;
    }

    Sink outgoing(ChannelSettings settings) {
        Sink sink = new Sink(settings, wiring.hasCaller(settings.channel()), dispatch);
        sinks.add(sink);
        return sink;
    }

    @Override
    public List<Found> find() {
        List<Found> found = new ArrayList<>();
        for (Source source : sources) {
            List<Method> chain = wiring.chainFrom(source.settings.channel());
            found.add(
                    new Found(source.settings.queue(), Signatures.name(chain.get(0)), source.handler(chain, invoker)));
        }
        sinks.forEach(Sink::start);
        return found;
    }

    void stop(@Observes Shutdown event) {
        sinks.forEach(Sink::stop);
    }

    /** A stream that has ended in an error never runs again, and only a restart mends that. */
    @Produces
    @Liveness
    HealthCheck alive() {
        return () -> {
            List<String> dead = Stream.concat(
                            sources.stream().filter(Source::dead).map(source -> source.settings.channel()),
                            sinks.stream().filter(Sink::dead).map(sink -> sink.settings.channel()))
                    .toList();
            return HealthCheckResponse.named("warren-channels")
                    .withData("dead", dead.isEmpty() ? "none" : String.join(", ", dead))
                    .status(dead.isEmpty())
                    .build();
        };
    }
}
