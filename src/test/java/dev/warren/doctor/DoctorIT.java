package dev.warren.doctor;

import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import dev.warren.config.Destinations;
import dev.warren.doctor.Report.Finding;
import dev.warren.testing.PrivateService;
import dev.warren.testing.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every rule against real clients, on a node of its own: they all misbehave at once, and then each test looks. */
class DoctorIT {
    private static final String VIOLATIONS = """
            auto-ack            | client "careless"        | "empty" with automatic acks
            unbounded-prefetch  | client "greedy"          | "empty" with prefetch 0
            polling             | client "poller"          | found nothing
            polling             | queue "empty"            | polled with basic.get
            shared-connection   | client "both"            | 1 message on a connection with 1 consumer
            connection-churn    | the broker's connections | opened at
            connection-churn    | the broker's channels    | opened at
            connection-churn    | client "hoarder"         | 120 channels
            connection-churn    | user "warren"            | connections open
            no-heartbeat        | client "heartless"       | heartbeat is 0
            no-confirms         | client "hopeful"         | 3 messages without confirms
            unroutable-dropped  | client "lost"            | 1 unroutable message
            tiny-messages       | client "flood"           | bytes a message
            not-durable         | queue "transient"        | neither durable nor exclusive
            not-durable         | queue "volatile"         | 7 bytes
            no-dead-letter      | queue "ttl"              | TTL of 60000 ms
            no-dead-letter      | queue "limited"          | delivery limit of 3
            no-dead-letter      | queue "capped"           | drops the oldest
            backlog             | queue "forgotten"        | 1 ready message and has no consumer
            backlog             | queue "deep"             | 300 ready messages and has no length limit
            backlog             | queue "growing"          | leave at 0/s
            backlog             | queue "warren.unreadable"| could not be decoded
            redelivery-loop     | queue "poisoned"         | acked at 0/s. It is consumed by client "spinner"
            hot-queue           | queue "hot"              | for all queues
            too-many-queues     | the broker's queues      | There are
            too-many-queues     | vhost                    | no messages, consumer or expiry
            too-many-priorities | queue "priorities"       | is 6
            legacy-queue        | queue "legacy"           | -mode
            """;

    private static final Set<Finding> seen = new HashSet<>();
    private static final Set<Finding> seenByDefault = new HashSet<>();

    private static PrivateService node;
    private static String management;
    private static TestClients bad;
    private static TestClients good;
    private static String version;
    private static BrokerSnapshot underLoad;

    record Violation(String rule, String subject, String evidence) {
        boolean isIn(Collection<Finding> findings) {
            return findings.stream()
                    .anyMatch(finding -> finding.rule().equals(rule)
                            && finding.subject().startsWith(subject)
                            && !isAboutGoodClient(finding)
                            && finding.evidence().contains(evidence));
        }
    }

    static List<Violation> violations() {
        return VIOLATIONS
                .lines()
                .map(line -> line.split(" *\\| ", -1))
                .map(cells -> new Violation(cells[0], cells[1], cells[2]))
                .toList();
    }

    @BeforeAll
    static void startClients(@TempDir Path directory) throws Exception {
        node = new PrivateService(
                "rabbitmq",
                directory,
                "collect_statistics_interval = 500",
                "management.sample_retention_policies.global.minute = 1",
                "management.sample_retention_policies.basic.minute = 1",
                "management.sample_retention_policies.detailed.10 = 1");
        node.start();
        management = node.setting("WARREN_BROKER_MANAGEMENT_URI");
        bad = new TestClients(node.newVirtualHost());
        good = new TestClients(node.newVirtualHost());
        version = bad.broker.manage("GET", "overview", null).asJsonObject().getString("rabbitmq_version");
        ClientScenarios.likeWarren(good);
        ClientScenarios.nearMisses(good);
        ClientScenarios.badQueues(bad, version.startsWith("3."));
        ClientScenarios.badConnections(bad);
        ClientScenarios.badConsumers(bad);
        ClientScenarios.badPublishers(bad);
        Waiting.patiently().pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            underLoad = Fixtures.snapshot(management);
            Report report = Fixtures.examine(underLoad, ClientScenarios.SMALL);
            seen.addAll(report.findings());
            seenByDefault.addAll(Fixtures.examine(underLoad, Thresholds.DEFAULT).findings());
            assertThat(violations())
                    .filteredOn(violation -> !violation.isIn(seen))
                    .as("not found")
                    .isEmpty();
            assertThat(report.unchecked())
                    .allMatch(unchecked -> unchecked.rule().equals("global-prefetch"));
            assertThat(underLoad.queues().items())
                    .anyMatch(queue -> queue.name().equals("orders") && queue.count("message_stats.ack") > 3000);
        });
        bad.stop();
        good.stop();
    }

    @AfterAll
    static void stop() {
        Stream.of(bad, good).filter(Objects::nonNull).forEach(TestClients::close);
        node.stop();
    }

    @ParameterizedTest
    @MethodSource("violations")
    void findsTheViolationAndNamesNoOtherClient(Violation violation) {
        assertThat(violation.isIn(seen)).isTrue();
        Set<String> expectedSubjects = violations().stream()
                .filter(other -> other.rule().equals(violation.rule()))
                .map(Violation::subject)
                .collect(Collectors.toCollection(HashSet::new));
        if (violation.rule().equals("unbounded-prefetch") && !version.startsWith("3.")) {
            expectedSubjects.add("client \"global\"");
        }
        assertThat(seen)
                .filteredOn(finding -> finding.rule().equals(violation.rule())
                        && finding.subject().startsWith("client \""))
                .allMatch(finding -> expectedSubjects.stream().anyMatch(finding.subject()::startsWith));
    }

    @Test
    void findsGlobalPrefetchOrSaysThatThisVersionHidesIt() {
        if (version.startsWith("3.")) {
            assertThat(new Violation("global-prefetch", "client \"global\"", "1 channel").isIn(seen))
                    .isTrue();
        } else {
            assertThat(Fixtures.unchecked(Fixtures.examine(underLoad, ClientScenarios.SMALL))
                            .get("global-prefetch"))
                    .contains("does not report");
            assertThat(new Violation("unbounded-prefetch", "client \"global\"", "channel-wide").isIn(seen))
                    .isTrue();
        }
    }

    @Test
    void wellBehavedClientsGetNoFindingUnderLoad() {
        assertThat(seenByDefault)
                .isNotEmpty()
                .filteredOn(DoctorIT::isAboutGoodClient)
                .isEmpty();
    }

    @Test
    void namesTheVirtualHostWhenTheClientThatLostMessagesIsGone() throws Exception {
        try (TestClients gone = new TestClients(node.newVirtualHost())) {
            Channel channel = gone.client("gone");
            channel.basicPublish("", "nowhere", null, new byte[1]);
            channel.getConnection().close();
            eventually(() -> assertThat(Fixtures.findings(examine(management), "unroutable-dropped"))
                    .extracting(Finding::subject)
                    .contains("vhost \"" + gone.broker.virtualHost() + "\""));
        }
    }

    @Test
    void findsAlarms() {
        assertThat(seen).noneMatch(finding -> finding.rule().equals("broker-alarm"));
        node.ctl(
                "eval",
                "vm_memory_monitor:set_vm_memory_high_watermark(0.0), rabbit_disk_monitor:set_disk_free_limit(1 bsl 60).");
        try {
            eventually(() -> assertThat(Fixtures.findings(examine(management), "broker-alarm"))
                    .extracting(Finding::evidence)
                    .containsExactly("Its memory alarm is on.", "Its disk alarm is on."));
        } finally {
            node.ctl(
                    "eval",
                    "vm_memory_monitor:set_vm_memory_high_watermark(0.6), rabbit_disk_monitor:set_disk_free_limit(1).");
        }
    }

    @Test
    void comparesArgumentsInWarrensVirtualHostAlone() {
        Report report = new Doctor(Fixtures.settings(good.broker.virtualHost(), management))
                .examine(
                        List.of(
                                new ExpectedQueue("orders", true, ClientScenarios.quorum("warren.dead")),
                                new ExpectedQueue("priorities", true, Map.of("x-max-priority", 5L)),
                                new ExpectedQueue("held", true, Map.of("x-queue-type", "classic")),
                                new ExpectedQueue(
                                        "refusing", false, Map.of("x-max-length", 9, "x-queue-type", "quorum")),
                                new ExpectedQueue("forgotten", true, Map.of())),
                        Destinations.ALL);

        assertThat(Fixtures.findings(report, "queue-arguments"))
                .extracting(Finding::evidence)
                .containsExactly(
                        "durable is \"true\" in the broker and \"false\" in the settings;"
                                + " x-max-length is \"5\" in the broker and \"9\" in the settings;"
                                + " x-overflow is \"reject-publish\" in the broker and not set in the settings;"
                                + " x-queue-type is \"classic\" in the broker and \"quorum\" in the settings.",
                        "It does not exist.");
    }

    @Test
    void returnsUnackedCounts() {
        ManagementApi api = new ManagementApi(Fixtures.settings(bad.broker.virtualHost(), management));

        assertThat(api.unacked("deep")).contains(3L);
        assertThat(api.unacked("volatile")).contains(0L);
        assertThat(api.unacked("orders")).isEmpty();
    }

    @Test
    void aMonitoringLoginIsToldWhichVirtualHostItCannotSee() {
        Report report = examine(login("watcher", "monitoring"));

        assertThat(Fixtures.unchecked(report).get("not-durable"))
                .contains(bad.broker.virtualHost())
                .doesNotContain(good.broker.virtualHost());
        assertThat(Fixtures.unchecked(report))
                .containsKey("auto-ack")
                .doesNotContainKeys("broker-alarm", "no-heartbeat");
        assertThat(Fixtures.findings(report, "no-heartbeat")).hasSize(1);
    }

    @Test
    void aLoginWithoutMonitoringLeavesEveryRuleUnchecked() {
        assertThat(examine(login("narrow", "management")).unchecked())
                .hasSize(Fixtures.RULES)
                .allMatch(unchecked -> unchecked.why().contains("lacks the monitoring tag"));
    }

    @Test
    void aWrongPasswordLeavesEveryRuleUnchecked() {
        Report report = examine(management.replaceFirst("//.*@", "//nobody:mistyped@"));

        assertThat(report.unchecked())
                .hasSize(Fixtures.RULES)
                .allMatch(unchecked -> unchecked.why().contains("HTTP 401"));
        assertThat(report.toString()).doesNotContain("nobody", "mistyped");
    }

    /** A user with permission on the good clients' virtual host alone, and a password that needs escaping. */
    private static String login(String user, String tag) {
        good.broker.manage("PUT", "users/" + user, "{\"password\":\"p@ss:+/ü\",\"tags\":\"" + tag + "\"}");
        good.broker.manage(
                "PUT",
                "permissions/" + good.broker.virtualHost() + "/" + user,
                "{\"configure\":\"^$\",\"write\":\"^$\",\"read\":\"^$\"}");
        return management.replaceFirst("//.*@", "//" + user + ":p%40ss%3A+%2F%C3%BC@");
    }

    private static Report examine(String uri) {
        return Fixtures.examine(Fixtures.snapshot(uri), Thresholds.DEFAULT);
    }

    private static boolean isAboutGoodClient(Finding finding) {
        return finding.subject().contains(good.broker.virtualHost());
    }
}
