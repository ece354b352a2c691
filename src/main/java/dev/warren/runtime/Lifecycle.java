package dev.warren.runtime;

import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.handler.ApplicationHandlers;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.QueueAssignment;
import dev.warren.message.Texts;
import dev.warren.store.DatabaseHealth;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Starts Warren with the application, and stops it first. Only a wrong setting aborts; an outage is waited out. */
@Singleton
class Lifecycle {
    private static final Logger LOG = Logger.getLogger(Lifecycle.class.getName());

    /** EX_CONFIG, so that a supervisor can tell that a restart will not help. */
    private static final int WRONG_SETTING = 78;

    private final Instance<Object> beans;
    private volatile @Nullable WarrenRuntime runtime;

    @Inject
    Lifecycle(@Any Instance<Object> beans) {
        this.beans = beans;
    }

    /** Null until the settings have been read. */
    @Nullable
    WarrenRuntime runtime() {
        return runtime;
    }

    /** Comes before the application's own observers, whose migrations must not find Warren's schema on the search path. */
    void prepareDatabase(
            @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) @Initialized(ApplicationScoped.class)
                    Object event) {
        try {
            // Reading the settings writes the authorities that the first connection needs.
            var unused = beans.select(Settings.class).get();
            beans.select(DatabaseHealth.class).get().prepare();
        } catch (RuntimeException e) {
            throw refuseIfWrongSetting(e);
        }
    }

    /**
     * Comes after the application's own observers, which may migrate the tables that its handlers use. Beans are looked
     * up here and not injected, as making them is what reads the settings.
     */
    void start(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) Startup event) {
        try {
            Settings settings = beans.select(Settings.class).get();
            List<QueueAssignment> assignments = QueueAssignment.of(
                    settings,
                    beans.select(BuiltInHandler.class).stream().toList(),
                    beans.select(ApplicationHandlers.class).stream()
                            .flatMap(source -> source.find().stream())
                            .toList());
            beans.select(DatabaseHealth.class).get().verifyPersistenceUnit();
            WarrenRuntime started = beans.select(WarrenRuntime.class).get();
            runtime = started;
            started.start(assignments);
        } catch (RuntimeException e) {
            throw refuseIfWrongSetting(e);
        }
    }

    void stop(@Observes Shutdown event) {
        WarrenRuntime running = runtime;
        if (running != null) {
            running.stop();
        }
    }

    /** Liberty would go on running without the application, which a server that is Warren's alone should not. */
    private static RuntimeException refuseIfWrongSetting(RuntimeException thrown) {
        Optional<Throwable> wrong = Texts.causes(thrown).stream()
                .filter(SettingException.class::isInstance)
                .findFirst();
        if (wrong.isEmpty()) {
            // Liberty would say only that the application has not started.
            LOG.log(Level.SEVERE, "Warren cannot start", thrown);
            return thrown;
        }
        String message = "Warren cannot start. " + wrong.get().getMessage();
        LOG.severe(message);
        if (ConfigProvider.getConfig()
                .getOptionalValue("warren.owns.server", Boolean.class)
                .orElse(false)) {
            Runtime.getRuntime().halt(WRONG_SETTING);
        }
        return new SettingException(message);
    }
}
