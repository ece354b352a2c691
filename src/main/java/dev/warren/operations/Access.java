package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Grant;
import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the grants of whoever has logged in. */
@Singleton
public class Access {
    private record User(String password, Caller caller) {}

    private final List<Grant> grants;
    private final List<Grant> builtIn;

    /** Warren's own users, by folded name. Their grants go to no other user or group of that name. */
    private final Map<String, User> users = new HashMap<>();

    /** The remaining grants, by folded name. */
    private final Map<String, List<Grant>> external;

    @Inject
    public Access(Settings settings) {
        grants = settings.grants();
        builtIn = grants.stream().filter(Grant::isBuiltIn).toList();
        external = grants.stream()
                .filter(grant -> !grant.isBuiltIn())
                .collect(Collectors.groupingBy(grant -> Grant.fold(grant.name()), HashMap::new, Collectors.toList()));
        for (Grant grant : grants) {
            if (grant.password() != null) {
                String name = Grant.fold(grant.name());
                users.put(name, new User(grant.password(), new Caller(grant.name(), named(name))));
                external.remove(name);
            }
        }
    }

    /** Empty unless that is the password of one of Warren's own users. */
    public Optional<Caller> user(String name, String password) {
        User user = users.get(Grant.fold(name));
        return user != null && MessageDigest.isEqual(password.getBytes(UTF_8), user.password.getBytes(UTF_8))
                ? Optional.of(user.caller)
                : Optional.empty();
    }

    /** Empty unless it is one of Warren's own users. */
    public Optional<String> passwordOf(String name) {
        return Optional.ofNullable(users.get(Grant.fold(name))).map(User::password);
    }

    /** For someone whom an identity provider has vouched for. A group with the name of a role has that role. */
    public Caller external(String user, Collection<String> groups) {
        return external(user, groups::contains, () -> groups);
    }

    /** For someone whom the server has authenticated. The groups are asked for only if they can matter. */
    public Caller external(String user, Predicate<String> inRole, Supplier<Collection<String>> groups) {
        List<Grant> found = new ArrayList<>();
        for (Grant grant : builtIn) {
            if (inRole.test(grant.role())) {
                found.add(grant);
            }
        }
        if (!external.isEmpty()) {
            Set<String> names = new LinkedHashSet<>(List.of(Grant.fold(user)));
            groups.get().forEach(group -> names.add(Grant.fold(group)));
            names.forEach(name -> found.addAll(named(name)));
        }
        return new Caller(user, found);
    }

    /** For a login that remembers the labels of its grants, so that a change to those applies to it too. */
    public Caller withGrants(String user, Collection<String> labels) {
        return new Caller(
                user,
                grants.stream().filter(grant -> labels.contains(grant.label())).toList());
    }

    private List<Grant> named(String folded) {
        return external.getOrDefault(folded, List.of());
    }
}
