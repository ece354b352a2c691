package dev.warren.console;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.Grant;
import dev.warren.operations.Access;
import dev.warren.operations.Caller;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.LoginTable;
import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Begins, finds and ends logins. They live in signed cookies, so any instance knows them. Each instance keeps a copy of
 * the {@link LoginTable}, which is all it needs while the database is down. One that has never read that signs with a key of
 * its own, and those logins hold on that instance alone.
 */
@Singleton
class LoginService {
    private static final Logger LOG = Logger.getLogger(LoginService.class.getName());
    private static final Duration LIFETIME = Duration.ofHours(12);
    private static final int COPY_EVERY_SECONDS = 3;
    private static final Set<String> STOCK_USERS = Set.of("admin", "viewer");

    private final Function<Map<UUID, Instant>, Optional<LoginTable.Entries>> table;
    private final UnaryOperator<String> passwordOf;
    private final LoginCookieCodec own;
    private final Map<UUID, Instant> ended = new ConcurrentHashMap<>();
    private final Map<UUID, Instant> endedButUnsaved = new ConcurrentHashMap<>();
    private volatile @Nullable LoginCookieCodec shared;
    private volatile @Nullable Future<?> copying;
    private long lastCopyStart = System.nanoTime();

    @Resource
    ManagedScheduledExecutorService timer;

    @Inject
    LoginService(LoginTable table, DatabaseHealth database, Access access) {
        this(
                ended -> database.isUp() ? Optional.of(table.exchange(ended, LoginService::newKey)) : Optional.empty(),
                user -> access.passwordOf(user).orElseGet(() -> stockPasswordOf(user)));
    }

    LoginService(Function<Map<UUID, Instant>, Optional<LoginTable.Entries>> table, UnaryOperator<String> passwordOf) {
        this.table = table;
        this.passwordOf = passwordOf;
        this.own = new LoginCookieCodec(newKey(), passwordOf);
    }

    /** After Warren's own start, which is what reports a wrong setting. */
    void start(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) Startup event) {
        copying = timer.scheduleWithFixedDelay(this::synchronize, 1, COPY_EVERY_SECONDS, TimeUnit.SECONDS);
    }

    void stop(@Observes Shutdown event) {
        Optional.ofNullable(copying).ifPresent(task -> task.cancel(false));
    }

    /** Ends the browser's earlier login, if it has one. */
    void begin(Cookies cookies, Caller caller) {
        end(cookies);
        LoginCookieCodec codec = requireNonNullElse(shared, own);
        List<String> grants = caller.grants().stream().map(Grant::label).toList();
        Login login = new Login(
                UUID.randomUUID(), caller.user(), grants, Instant.now().plus(LIFETIME));
        cookies.set(codec.cookieName(), codec.write(login));
    }

    /** Only a valid login is checked against the database, so that a logout on another instance counts at once. */
    Optional<Login> find(Function<String, Optional<String>> cookies) {
        if (shared == null || read(cookies).isPresent()) {
            synchronize();
        }
        return read(cookies);
    }

    /** False until this instance has read the key, as just after its start. */
    boolean knowsEarlierLogins() {
        return shared != null;
    }

    private Optional<Login> read(Function<String, Optional<String>> cookies) {
        return codecs().flatMap(codec -> read(codec, cookies).stream()).findFirst();
    }

    void end(Cookies cookies) {
        codecs().forEach(codec -> read(codec, cookies::get).ifPresent(login -> {
            ended.put(login.id(), login.expiresAt());
            endedButUnsaved.put(login.id(), login.expiresAt());
            cookies.remove(codec.cookieName());
        }));
        synchronize();
    }

    private Stream<LoginCookieCodec> codecs() {
        return Stream.concat(Stream.ofNullable(shared), Stream.of(own));
    }

    private Optional<Login> read(LoginCookieCodec codec, Function<String, Optional<String>> cookies) {
        return cookies.apply(codec.cookieName())
                .flatMap(value -> codec.read(value, Instant.now()))
                .filter(login -> !ended.containsKey(login.id()));
    }

    /** Callers that come together share one transaction, which begins after their call. */
    private void synchronize() {
        long asked = System.nanoTime();
        synchronized (this) {
            if (lastCopyStart - asked > 0) {
                return;
            }
            lastCopyStart = System.nanoTime();
            try {
                Map<UUID, Instant> saving = Map.copyOf(endedButUnsaved);
                table.apply(saving).ifPresent(entries -> {
                    endedButUnsaved.keySet().removeAll(saving.keySet());
                    ended.putAll(entries.ended());
                    ended.values().removeIf(Instant.now()::isAfter);
                    shared = new LoginCookieCodec(entries.key(), passwordOf);
                });
            } catch (DatabaseException e) {
                LOG.log(Level.FINE, "The last copy of the login table stays in use", e);
            }
        }
    }

    private static byte[] newKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return key;
    }

    /** Empty for the users of another registry, whose passwords Warren does not know. */
    private static String stockPasswordOf(String user) {
        return STOCK_USERS.contains(user)
                ? requireNonNullElse(
                        ConfigProvider.getConfig()
                                .getConfigValue("warren." + user + ".password")
                                .getRawValue(),
                        "")
                : "";
    }
}
