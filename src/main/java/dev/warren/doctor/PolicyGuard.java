package dev.warren.doctor;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.BrokerSupervisor;
import dev.warren.config.Authority;
import dev.warren.config.Settings;
import dev.warren.telemetry.FailureLog;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.json.JsonObject;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Logger;

/**
 * Watches the policies of Warren's virtual host. Where one would lose messages it sets a {@link PolicyOverride} if its
 * login may, and it marks each queue on which a risk remains.
 */
@Singleton
public class PolicyGuard {
    private static final Logger LOG = Logger.getLogger(PolicyGuard.class.getName());
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration FULL_CHECK_INTERVAL = Duration.ofSeconds(30);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** The broker's list of queues shows a changed policy up to five seconds late. */
    private static final Duration STATISTICS_LAG = Duration.ofSeconds(10);

    private static final String COLUMNS = "name,type,arguments,auto_delete,exclusive," + QueueProperties.POLICY;

    private final ManagementClient client;
    private final boolean hasAddress;
    private final String virtualHost;
    private final BrokerSupervisor supervisor;
    private final FailureLog failures = new FailureLog(LOG);

    /** Whether the API's address is a setting, or a guess that has proved right. */
    private boolean known;

    private int failedGuesses;
    private Instant nextWarning = Instant.EPOCH;
    private List<Object> lastSeen = List.of();
    private Instant changedAt = Instant.EPOCH;
    private Instant nextFullCheck = Instant.EPOCH;

    @Inject
    PolicyGuard(Settings settings, BrokerSupervisor supervisor) {
        Optional<URI> api =
                Optional.ofNullable(settings.management()).or(settings.brokers().get(0)::usualManagement);
        this.client = new ManagementClient(settings, api.orElse(null));
        this.hasAddress = api.isPresent();
        this.known = settings.management() != null;
        this.virtualHost = Authority.encode(settings.brokers().get(0).virtualHost());
        this.supervisor = supervisor;
    }

    /** Returns the time until the next step. */
    public Duration step() {
        if (!supervisor.connected() || !supervisor.dead().exists()) {
            return INTERVAL.dividedBy(10);
        }
        try {
            ManagementReader api = new ManagementReader(client, TIMEOUT);
            if (!known && !api.object("cluster-name", "name").name().equals(supervisor.clusterName())) {
                throw new ManagementException("The one at the stock port is another broker's.");
            }
            check(api);
            known = true;
        } catch (ManagementException e) {
            if (!known) {
                warnDaily(e.why());
                // The broker logs each login that it refuses.
                return Duration.ofMinutes(1L << Math.min(failedGuesses++, 6));
            }
            failures.log("The broker's policies cannot be checked", e.why(), null);
        }
        return INTERVAL;
    }

    private void warnDaily(String why) {
        if (Instant.now().isAfter(nextWarning)) {
            nextWarning = Instant.now().plus(Duration.ofDays(1));
            LOG.warning("WARREN_BROKER_MANAGEMENT_URI is not set, so Warren cannot see or override a broker policy"
                    + " that discards messages." + (hasAddress ? " It has tried the stock port. " + why : ""));
        }
    }

    private void check(ManagementReader api) throws ManagementException {
        Map<String, BrokerQueue> queues = new HashMap<>();
        Set<String> declared = new HashSet<>();
        supervisor.deadLetterQueues().forEach(queue -> {
            queues.put(queue.name(), queue);
            declared.add(queue.name());
        });
        supervisor
                .topologies()
                .values()
                .forEach(topology -> topology.brokerQueues().forEach(queue -> {
                    queues.put(queue.name(), queue);
                    if (topology.settings().ownedByWarren()) {
                        declared.add(queue.name());
                    }
                }));
        queues.values().removeIf(queue -> !queue.exists());
        List<ApiObject> policies = api.list("policies/" + virtualHost);
        // Not every login may list operator policies. Their effect then shows at the next full check.
        List<Object> seen = List.of(
                policies, api.listOrGap("operator-policies/" + virtualHost).items(), queues.keySet());
        Instant now = Instant.now();
        if (!seen.equals(lastSeen)) {
            lastSeen = seen;
            changedAt = now;
        }
        if (now.isAfter(changedAt.plus(STATISTICS_LAG)) && now.isBefore(nextFullCheck)) {
            return;
        }
        nextFullCheck = now.plus(FULL_CHECK_INTERVAL);
        ApiList listed = api.paged("queues/" + virtualHost, COLUMNS).where(queue -> queues.containsKey(queue.name()));
        listed.items().forEach(queue -> markRisks(queue, requireNonNull(queues.get(queue.name()))));
        Set<String> tags = api.loginTags();
        if (tags.contains("policymaker") || tags.contains("administrator")) {
            for (ApiObject queue :
                    listed.where(one -> declared.contains(one.name())).items()) {
                override(api, queue, policies);
            }
        }
        if (!listed.gaps().isEmpty()) {
            throw new ManagementException(listed.gaps().get(0));
        }
    }

    private static void markRisks(ApiObject listed, BrokerQueue queue) {
        Map<String, String> risks = PolicyRisks.inEffect(listed);
        // The supervisor's checks renew a classic queue, and do not renew a quorum queue.
        queue.policyRisk(
                risks.isEmpty() ? null : PolicyRisks.describe(listed, risks),
                risks.containsKey(PolicyRisks.EXPIRES) && !QueueProperties.isClassic(listed));
    }

    private void override(ManagementReader api, ApiObject queue, List<ApiObject> policies) throws ManagementException {
        String name = PolicyOverride.name(queue.name());
        String path = "policies/" + virtualHost + "/" + Authority.encode(name);
        Optional<ApiObject> present =
                policies.stream().filter(policy -> policy.name().equals(name)).findFirst();
        JsonObject wanted = PolicyOverride.of(queue, policies).orElse(null);
        if (wanted == null && present.isPresent()) {
            api.send("DELETE", path, null);
            LOG.info(() -> "The policy " + name + " is no longer needed, and was removed");
        } else if (wanted != null
                && present.filter(policy -> wanted.keySet().stream()
                                .allMatch(key -> policy.at(key).equals(wanted.get(key))))
                        .isEmpty()) {
            api.send("PUT", path, wanted);
            LOG.info(() -> "The policy " + name + " keeps other policies from discarding the queue's messages");
        }
    }
}
