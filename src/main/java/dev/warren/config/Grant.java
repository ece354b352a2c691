package dev.warren.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code warren.access.LABEL}: a role on some destinations.
 *
 * @param name the user or group that has it
 * @param password set if the name is a user of Warren's own
 */
public record Grant(
        String label,
        String name,
        String role,
        Destinations destinations,
        @Nullable String password) {
    public static final String ADMIN = "admin";
    public static final String VIEWER = "viewer";
    public static final String PUBLISHER = "publisher";

    /** Each is also the label of a built-in grant, for those who have that role in the server. */
    private static final List<String> ROLES = List.of(ADMIN, VIEWER, PUBLISHER);

    static final String PREFIX = "warren.access.";
    static final List<String> KEYS = List.of("role", "queues", "exchanges", "password", "name");

    /** Those with the labels, and the built-in ones. */
    static List<Grant> read(Set<String> labels, SettingsSection warren) {
        Set<String> all = new TreeSet<>(labels);
        all.addAll(ROLES);
        List<Grant> grants = all.stream()
                .map(label -> read(label, warren.under("access." + label + ".")))
                .toList();
        Map<String, String> users = new HashMap<>();
        for (Grant grant : grants) {
            String other = grant.password == null ? null : users.put(fold(grant.name), grant.label);
            if (other != null) {
                throw new SettingException(PREFIX + other + " and " + PREFIX + grant.label
                        + " both have a password for the user \"" + grant.name + "\". Keep one.");
            }
        }
        return grants;
    }

    /** For comparing names. Only ASCII is folded, as other letters would make different names equal. */
    public static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    public boolean isBuiltIn() {
        return ROLES.contains(label);
    }

    /** Without the password. */
    @Override
    public String toString() {
        return PREFIX + label;
    }

    private static Grant read(String label, SettingsSection keys) {
        // An unset variable in a deployment must not lift a limit, or turn a user into a group.
        KEYS.stream().filter(keys::isBlank).findFirst().ifPresent(key -> {
            throw new SettingException(keys.fullKey(key) + " is empty. Give it a value, or leave it out.");
        });
        List<String> queues = patterns(keys, "queues");
        List<String> exchanges = patterns(keys, "exchanges");
        Destinations destinations =
                queues.isEmpty() && exchanges.isEmpty() ? Destinations.ALL : new Destinations(queues, exchanges);
        String role = keys.choice("role", ADMIN, VIEWER, PUBLISHER)
                .orElseGet(() ->
                        ROLES.contains(label) ? label : keys.required("role", "one of " + String.join(", ", ROLES)));
        Grant grant = new Grant(
                label,
                keys.text("name").orElse(label),
                role,
                destinations,
                keys.text("password").orElse(null));
        if (grant.password != null && grant.name.contains(":")) {
            throw new SettingException(grant + " names a user with a colon, which HTTP Basic cannot send.");
        }
        if (grant.isBuiltIn() || ROLES.contains(fold(grant.name))) {
            grant.checkBuiltIn();
        }
        return grant;
    }

    private void checkBuiltIn() {
        if (!Stream.of(label, name).allMatch(role::equals)) {
            throw new SettingException(this + " would change a built-in user and group, each of which has the role of"
                    + " its name. Choose another name.");
        }
        if (password != null) {
            throw new SettingException(this + ".password is for a built-in user. Set "
                    + ConfigValues.variableName("warren." + label + ".password") + " in the environment.");
        }
        if (!role.equals(PUBLISHER) && !destinations.hasAll()) {
            throw new SettingException(this + " cannot be limited, as Liberty lets " + label
                    + " read /metrics, which shows every queue. Choose another name.");
        }
    }

    private static List<String> patterns(SettingsSection keys, String key) {
        List<String> patterns = keys.list(key);
        if ((patterns.isEmpty() && keys.text(key).isPresent())
                || !patterns.stream().allMatch(pattern -> Names.usable(pattern) && !pattern.matches("[\"'\\[].*"))) {
            throw keys.bad(
                    key,
                    "names with commas between them, such as orders, billing.*, with no quotes or brackets, and none"
                            + " that begins with warren");
        }
        return patterns;
    }
}
