package dev.warren.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every key that means something, so that a misspelt one is refused in whichever source it is. */
final class KnownKeys {
    private static final Logger LOG = Logger.getLogger(KnownKeys.class.getName());

    /** Each follows {@code warren.}. Those that server.xml reads are in {@link ServerVariables}. */
    private static final List<String> GLOBAL = List.of(
            "broker.uri",
            "broker.management.uri",
            "broker.keystore",
            "broker.keystore.password",
            "datasource",
            "migrations",
            "errors.log",
            "inbox.retention",
            "discarded.retention",
            "publish.timeout",
            "publish.max-size",
            "shutdown.timeout",
            "hold.timeout",
            "events.exchange",
            "tls.ca-file",
            "smtp.host",
            "smtp.port",
            "smtp.user",
            "smtp.password",
            "smtp.tls",
            "smtp.oauth.url",
            "smtp.oauth.client-id",
            "smtp.oauth.client-secret",
            "smtp.oauth.scope",
            "console.url",
            "alerts.webhook",
            "alerts.secret",
            "alerts.email",
            "alerts.from",
            "alerts.outage",
            "alerts.backlog",
            "client.user",
            "client.password",
            "client.token",
            "owns.server");

    /** Of the launcher and Compose, of the Rest Client, and of Kubernetes for a service named warren or warren-NAME. */
    private static final Pattern READ_ELSEWHERE =
            Pattern.compile("WARREN_(CONFIG|HOME|TOOLS|RABBITMQ|TEST_.*|BROKER_PASSWORD)"
                    + "|(?i:.*[/_]mp[-_]rest[/_].*)"
                    + "|.*_(SERVICE_HOST|SERVICE_PORT.*|PORT_\\d+_(TCP|UDP|SCTP).*)");

    /** The keys that each spelling can mean. */
    private final Map<String, Set<String>> meanings = new HashMap<>();

    /** The keys under each prefix, for errors. */
    private final Map<String, List<String>> byPrefix = new HashMap<>();

    private final Set<String> sections = new TreeSet<>(Set.of("CONFIG"));

    KnownKeys(Collection<QueueSettings> queues, List<Grant> grants, Map<String, List<String>> handlerKeys) {
        add("warren.", GLOBAL);
        add("warren.oidc.", OidcSettings.KEYS);
        ServerVariables.KEYS.forEach(this::add);
        grants.forEach(grant -> add(Grant.PREFIX + grant.label() + ".", Grant.KEYS));
        List<String> defaults = queueKeys(handlerKeys.values().stream().flatMap(List::stream));
        defaults.remove("name");
        add(QueueKeys.DEFAULTS, defaults);
        for (QueueSettings queue : queues) {
            List<String> ofHandler = handlerKeys.getOrDefault(String.valueOf(queue.handler()), List.of());
            add(QueueKeys.PREFIX + queue.label() + ".", queueKeys(ofHandler.stream()));
        }
    }

    static boolean resemblesWarrens(String name) {
        return isTypoOf(word(name, 0), "WARREN");
    }

    void check(Set<String> names) {
        for (String name : new TreeSet<>(names)) {
            Set<String> keys = meanings.getOrDefault(name, Set.of());
            if (keys.size() > 1) {
                throw new SettingException(name + " would set " + String.join(" and ", keys)
                        + ". Give one of them another label, and set its name.");
            }
            if (keys.isEmpty()
                    && resemblesWarrens(name)
                    && !READ_ELSEWHERE.matcher(name).matches()
                    && !(name.endsWith("_PORT") && names.contains(name.replaceFirst("PORT$", "SERVICE_HOST")))) {
                unknown(name);
            }
        }
    }

    /** The environment is shared with other programs, so a variable that is like none of Warren's is only logged. */
    private void unknown(String name) {
        if (name.matches("warren|(?i:warren)\\..*")
                || sections.stream().anyMatch(section -> isTypoOf(word(name, 1), section))) {
            throw new SettingException("The settings have the unknown key " + name + ". " + alternatives(name) + ".");
        }
        if (name.startsWith("WARREN_")) {
            LOG.warning(() -> name + " is not a setting of Warren's, and is ignored.");
        }
    }

    private String alternatives(String name) {
        String variable = ConfigValues.variableName(name);
        return byPrefix.keySet().stream()
                .filter(prefix -> !prefix.equals("warren."))
                .filter(prefix -> variable.startsWith(ConfigValues.variableName(prefix)))
                .max((one, other) -> one.length() - other.length())
                .map(prefix -> "After " + prefix + " comes one of: "
                        + String.join(", ", byPrefix.getOrDefault(prefix, List.of())))
                .orElseGet(() -> word(name, 1).equals("QUEUE")
                        ? "No queue has that label. In the environment, a queue begins with its HANDLER or NAME"
                        : "Keys are warren.queue.LABEL.KEY, warren.queue-defaults.KEY, warren.access.NAME.KEY, or one of: "
                                + Stream.concat(GLOBAL.stream().map("warren."::concat), ServerVariables.KEYS.stream())
                                        .collect(Collectors.joining(", ")));
    }

    private static List<String> queueKeys(Stream<String> ofHandlers) {
        return Stream.concat(QueueSettings.KEYS.stream(), ofHandlers)
                .flatMap(key -> key.equals("sql") ? Stream.of(key, QueueKeys.SQL_FILE) : Stream.of(key))
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private void add(String prefix, List<String> keys) {
        byPrefix.put(prefix, keys);
        keys.forEach(key -> add(prefix + key));
    }

    private void add(String key) {
        sections.add(word(key, 1));
        ConfigValues.spellings(key)
                .forEach(name -> meanings.computeIfAbsent(name, absent -> new TreeSet<>())
                        .add(key));
    }

    private static String word(String name, int index) {
        String[] words = name.toUpperCase(Locale.ROOT).split("[^A-Z0-9]+", -1);
        return index < words.length ? words[index] : "";
    }

    /** The same word, or that word with one letter missing, added, wrong, or swapped with the next. */
    private static boolean isTypoOf(String word, String right) {
        int same = 0;
        while (same < word.length() && same < right.length() && word.charAt(same) == right.charAt(same)) {
            same++;
        }
        String rest = word.substring(same);
        String rightRest = right.substring(same);
        return tail(rest).equals(tail(rightRest))
                || tail(rest).equals(rightRest)
                || rest.equals(tail(rightRest))
                || (rest.length() > 1 && rightRest.equals("" + rest.charAt(1) + rest.charAt(0) + rest.substring(2)));
    }

    private static String tail(String text) {
        return text.isEmpty() ? text : text.substring(1);
    }
}
