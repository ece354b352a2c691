package dev.warren.binding;

import dev.warren.BodyFormat;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import jakarta.json.bind.Jsonb;

/** Passes the application's {@link Jsonb} and {@link BodyFormat} beans to {@link BodyCodec}, before anything is sent. */
@ApplicationScoped
class ApplicationFormats {
    @Inject
    @Any
    Instance<BodyFormat> formats;

    void install(
            @Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE) @Initialized(ApplicationScoped.class) Object event,
            BeanManager beans) {
        Bean<?> jsonb = beans.resolve(beans.getBeans(Jsonb.class));
        BodyCodec.use(
                jsonb == null ? null : (Jsonb) withoutProxy(jsonb, beans),
                formats.stream().toList());
    }

    /** A proxy has only the methods of {@link Jsonb}, and not the one that takes a parser. */
    private static <T> T withoutProxy(Bean<T> bean, BeanManager beans) {
        return beans.getContext(bean.getScope()).get(bean, beans.createCreationalContext(bean));
    }
}
