package dev.warren.config;

import dev.warren.OutboundMessage;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * All of Warren's settings.
 *
 * @param holdTimeout how long a worker may keep a delivery without starting it
 * @param keys everything under {@code warren.}, from which handlers read shared keys such as {@code smtp.host}
 * @param namesToCheck the names in every source; each that looks like one of Warren's must mean something
 */
public record Settings(
        List<BrokerUri> brokers,
        @Nullable URI management,
        String dataSource,
        Duration inboxRetention,
        Duration discardedRetention,
        Duration publishTimeout,
        int maxMessageSize,
        Duration shutdownTimeout,
        Duration holdTimeout,
        String eventsExchange,
        List<QueueSettings> queues,
        List<Grant> grants,
        SettingsSection keys,
        Set<String> namesToCheck) {

    private static final Pattern CONSOLE_URL = Pattern.compile("(?i)(https?://[\\w.:\\[\\]-]+)(/console)?/?");
    private static final Pattern QUEUE_KEY = Pattern.compile("warren\\.queue\\.(.+)\\.([^.]+)");
    private static final Pattern QUEUE_VARIABLE =
            Pattern.compile("WARREN_QUEUE_(?!DEFAULTS_[A-Z]+$)(.+)_(HANDLER|NAME)");
    private static final Pattern ACCESS_KEY = Pattern.compile("warren\\.access\\.(.+)\\.([^.]+)");
    private static final Pattern ACCESS_VARIABLE =
            Pattern.compile("WARREN_ACCESS_(.+)_(ROLE|QUEUES|EXCHANGES|PASSWORD)");

    /**
     * Reads and checks the settings.
     *
     * @param names the keys of every source, among which the queues are found
     */
    public static Settings read(
            Iterable<String> names, Function<String, @Nullable String> source, Set<String> namesToCheck) {
        SettingsSection keys = new SettingsSection("warren.", source);
        SettingsSection environment = new SettingsSection(
                "WARREN_", name -> source.apply(name.toLowerCase(Locale.ROOT).replace('_', '.')));
        // So that a wrong default is found even if no queue takes it yet.
        QueueSettings.configured("LABEL", keys.queue("LABEL", false));
        List<QueueSettings> queues = labels(names, QUEUE_KEY, QUEUE_VARIABLE).stream()
                .map(label -> QueueSettings.configured(label, keys.queue(label, false)))
                .toList();
        refuseSharedNames(queues);
        return new Settings(
                brokers(environment),
                management(environment).orElse(null),
                keys.text("datasource").orElse("jdbc/warren"),
                retention(keys, "inbox.retention").orElse(Duration.ofDays(7)),
                retention(keys, "discarded.retention").orElse(Duration.ofDays(30)),
                keys.duration("publish.timeout").orElse(Duration.ofSeconds(10)),
                keys.bytes("publish.max-size", 512).orElse(16 << 20),
                keys.duration("shutdown.timeout").orElse(Duration.ofSeconds(25)),
                keys.duration("hold.timeout").orElse(Duration.ofMinutes(5)),
                keys.parsed(
                                "events.exchange",
                                "a name of up to 200 bytes, with no double quote, that does not begin with warren.",
                                name -> Optional.of(name).filter(same -> Names.usable(name) && !name.contains("\"")))
                        .orElse(OutboundMessage.DEFAULT_EVENTS_EXCHANGE),
                queues,
                Grant.read(labels(names, ACCESS_KEY, ACCESS_VARIABLE), keys),
                keys,
                Set.copyOf(namesToCheck));
    }

    /** As the application reads them, but with the given keys in place of those in its sources. */
    public static Settings with(Map<String, String> given) {
        return SettingsReader.ofApplication().settingsWith(given);
    }

    /** The folder on the class path with the application's migrations, if Warren is to apply them. */
    public Optional<String> migrations() {
        return keys.text("migrations").map(folder -> folder.replaceFirst("^classpath:", ""));
    }

    /** Whether each failed attempt is logged with its error, which may quote a body or a secret. */
    public boolean logsFullErrors() {
        return keys.choice("errors.log", "redacted", "full").orElse("").equals("full");
    }

    /** The scheme, host and port at which people reach the console, if they are set. */
    public Optional<String> consoleOrigin() {
        return keys.text("console.url").map(url -> {
            Matcher parts = CONSOLE_URL.matcher(url);
            if (!parts.matches()) {
                throw keys.badSecret(
                        "console.url", "an address such as https://warren.example.com, with no path but /console");
            }
            return parts.group(1).toLowerCase(Locale.ROOT);
        });
    }

    public int maxBatchSize() {
        return Math.max(64 << 20, maxMessageSize);
    }

    /** The queue that application code handles. It is found by name, else by label, and needs no settings. */
    public QueueSettings javaQueue(String name) {
        String label = queues.stream()
                .filter(queue -> queue.name().equals(name))
                .findFirst()
                .map(QueueSettings::label)
                .orElse(name);
        return QueueSettings.configured(label, keys.queue(label, true));
    }

    /**
     * Refuses the first key that means nothing.
     *
     * @param javaQueues each {@link #javaQueue}
     * @param handlerKeys the further keys that each built-in handler takes, by its name
     */
    public void refuseUnknownKeys(Collection<QueueSettings> javaQueues, Map<String, List<String>> handlerKeys) {
        List<QueueSettings> all =
                Stream.concat(queues.stream(), javaQueues.stream()).toList();
        new KnownKeys(all, grants, handlerKeys).check(namesToCheck);
    }

    /** Whether an application has a Warren of its own, and not only {@code WarrenClient}. */
    public static boolean namesBrokerOrQueue(Config config) {
        ConfigValues values = new ConfigValues(config);
        return values.raw("warren.broker.uri")
                        .filter(raw -> !raw.text().isEmpty())
                        .isPresent()
                || values.names().stream().anyMatch(name -> name.matches("(?i)warren[._]queue[._-].*"));
    }

    /** The checks that an application with {@code WarrenClient} alone gets at start-up. */
    public static void checkClientOnly(Config config) {
        SettingsReader reader =
                new SettingsReader(config, Thread.currentThread().getContextClassLoader());
        new KnownKeys(List.of(), List.of(), Map.of()).check(reader.namesToCheck());
    }

    /** Without the management login. */
    @Override
    public String toString() {
        return "Settings for " + brokers;
    }

    private static Optional<Duration> retention(SettingsSection keys, String key) {
        if (keys.text(key).orElse("").matches("\\d+\\s*M")) {
            throw keys.bad(key, "in days, such as 90d, or in minutes, such as 90m: M may mean months");
        }
        return keys.duration(key);
    }

    private static Set<String> labels(Iterable<String> names, Pattern keys, Pattern variables) {
        Set<String> labels = new TreeSet<>();
        Set<String> inEnvironment = new TreeSet<>();
        for (String name : names) {
            Matcher key = keys.matcher(name);
            Matcher variable = variables.matcher(name);
            if (key.matches()) {
                labels.add(key.group(1));
            } else if (variable.matches()) {
                inEnvironment.add(variable.group(1));
            }
        }
        labels.forEach(label -> inEnvironment.remove(ConfigValues.variableName(label)));
        inEnvironment.forEach(label -> labels.add(label.toLowerCase(Locale.ROOT)));
        return labels;
    }

    private static void refuseSharedNames(List<QueueSettings> queues) {
        Map<String, String> labels = new HashMap<>();
        for (QueueSettings queue : queues) {
            String other = labels.put(queue.name(), queue.label());
            if (other != null) {
                throw new SettingException("warren.queue." + other + " and warren.queue." + queue.label()
                        + " both name the queue \"" + queue.name() + "\". A queue has one set of settings.");
            }
        }
    }

    private static List<BrokerUri> brokers(SettingsSection environment) {
        environment.required("BROKER_URI", BrokerUri.FORMAT);
        List<BrokerUri> brokers = environment.list("BROKER_URI").stream()
                .map(text ->
                        BrokerUri.parse(text).orElseThrow(() -> environment.badSecret("BROKER_URI", BrokerUri.FORMAT)))
                .toList();
        if (brokers.stream().map(BrokerUri::virtualHost).distinct().count() != 1) {
            throw environment.badSecret("BROKER_URI", "the nodes of one cluster, all with the same virtual host");
        }
        return brokers;
    }

    private static Optional<URI> management(SettingsSection environment) {
        String key = "BROKER_MANAGEMENT_URI";
        return environment
                .text(key)
                .map(text -> BrokerUri.address(text, "http")
                        .orElseThrow(() -> environment.badSecret(key, BrokerUri.MANAGEMENT_FORMAT)));
    }
}
