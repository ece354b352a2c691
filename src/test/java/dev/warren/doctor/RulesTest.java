package dev.warren.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.doctor.Report.Finding;
import dev.warren.doctor.Report.Severity;
import dev.warren.doctor.Report.Unchecked;
import dev.warren.message.JsonText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default thresholds at their edges, and what one small node cannot show. JSON is written with single quotes. */
class RulesTest {
    private final Map<String, List<ApiObject>> lists = new HashMap<>();

    @Test
    void partitionsAndStoppedNodesAreAlarms() {
        add("nodes", "'name':'a','running':true,'mem_alarm':false,'disk_free_alarm':false,'partitions':['c','b']");
        add("nodes", "'name':'b','running':false");

        assertThat(evidence("broker-alarm"))
                .containsExactly(
                        "It is partitioned from \"b\", \"c\".",
                        "It is stopped, or cut off from the node that answered.");
        assertThat(report().unchecked()).isEmpty();
    }

    @Test
    void aFieldThatTheBrokerLacksIsUncheckedAndTheRestIsStillJudged() {
        add("nodes", "'name':'a','running':true,'mem_alarm':true,'disk_free_alarm':false");

        assertThat(evidence("broker-alarm")).containsExactly("Its memory alarm is on.");
        assertThat(report().unchecked())
                .containsExactly(new Unchecked("broker-alarm", "The broker reports no partitions for \"a\"."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            3.10.8 |                               |                     |
            4.2.5  |                               |                     | 20
            3.10.8 | 'x-delivery-limit':-1         |                     | 0
            4.2.5  | 'x-delivery-limit':-1         |                     |
            4.2.5  | 'x-delivery-limit':2147483647 |                     |
            4.2.5  | 'x-delivery-limit':2147483647 | 'delivery-limit':3  | 3
            4.2.5  | 'x-delivery-limit':-1         | 'delivery-limit':3  | 3
            4.2.5  | 'x-dead-letter-exchange':''   |                     |
            """)
    void theDeliveryLimitDependsOnVersionAndPolicy(String version, String arguments, String policy, Integer limit) {
        add("overview", "'rabbitmq_version':'" + version + "'");
        add(
                "queues",
                "'type':'quorum','arguments':{" + Objects.toString(arguments, "") + "},'effective_policy_definition':{"
                        + Objects.toString(policy, "") + "}");

        assertThat(evidence("no-dead-letter"))
                .isEqualTo(
                        limit == null
                                ? List.of()
                                : List.of("It has a delivery limit of " + limit + ", but no dead-letter exchange."));
    }

    @ParameterizedTest
    @CsvSource({"3.9.29, 1", "3.11.28, 1", "3.12.0, 2", "4.0.0-rc.1, 2"})
    void mirrorsAreAlwaysLegacyAndLazyModeOnceItIsIgnored(String version, int findings) {
        add("overview", "'rabbitmq_version':'" + version + "'");
        add("queues", "'type':'classic','effective_policy_definition':{'ha-mode':'all','queue-mode':'lazy'}");

        assertThat(evidence("legacy-queue")).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({
        "99999, 0, 0, false, 0", "100000, 0, 0, false, 1", "100000, 0, 0, true, 0",
        "9999, 100, 1, false, 0", "10000, 100, 1, false, 1", "60000, 9000, 3000, false, 0"
    })
    void aBacklogIsDeepOrFallingBehindButNotABurst(int ready, int in, int out, boolean bounded, int findings) {
        add(
                "queues",
                "'consumers':1,'messages_ready':" + ready + "," + rate("messages_ready", in - out)
                        + ",'message_stats':{" + rate("publish", in) + "," + rate("ack", out) + "}"
                        + (bounded ? ",'arguments':{'x-max-length-bytes':1000000000}" : ""));

        assertThat(evidence("backlog")).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, 1, 20, 0",
        "5, 0, 1, 25, 1",
        "500, 400, 1, 9000, 0",
        "400, 0, 2000, 2000, 0",
        "10, 0, 100, 1000, 1"
    })
    void aLoopIsNeitherARetryNorARestart(int redeliveries, int acks, int unacked, int total, int findings) {
        add(
                "queues",
                "'messages_unacknowledged':" + unacked + ",'message_stats':{'redeliver':" + total + ","
                        + rate("redeliver", redeliveries) + "," + rate("ack", acks) + "}");

        assertThat(evidence("redelivery-loop")).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"14999, 0, 0", "15000, 14000, 1", "20000, 20000, 0"})
    void aHotQueueHasMostOfAHeavyLoad(int first, int second, int findings) {
        add("queues", "'message_stats':{" + rate("publish", first) + "}");
        add("queues", "'message_stats':{" + rate("publish", second) + "}");

        assertThat(evidence("hot-queue")).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"1000, 30, 199, 1", "999, 30, 50, 0", "1000, 29, 50, 0", "9000, 30, 250, 0"})
    void tinyMessagesAreALastingFlood(int perSecond, int seconds, long bytesEach, int findings) {
        add("connections", "'name':'c','recv_oct':" + bytesEach * perSecond * seconds);
        add(
                "channels",
                "'connection_details':{'name':'c'},'message_stats':{'publish':" + perSecond * seconds + ","
                        + rate("publish", perSecond) + "}");

        assertThat(evidence("tiny-messages")).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"connection, 2, 2, 1", "connection, 90, 1, 0", "channel, 34, 34, 0", "channel, 50, 50, 1"})
    void churnIsOpeningAndClosingAtOnce(String kind, int opened, int closed, int findings) {
        add(
                "overview",
                "'churn_rates':{" + rate(kind + "_created", opened) + "," + rate(kind + "_closed", closed) + "}");

        assertThat(evidence("connection-churn")).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"900, 0, 1, 0", "900, 1, 0, 0", "0, 1, 0, 0", "0, 0, 0, 1"})
    void aChannelIsNotBlamedForAFlagSampledBeforeItAskedForConfirms(
            int workRate, int confirmed, int findings, int unchecked) {
        add(
                "channels",
                rate("reductions", workRate)
                        + ",'confirm':false,'global_prefetch_count':0,'message_stats':{'publish':1,'confirm':"
                        + confirmed + "}");

        assertThat(evidence("no-confirms")).hasSize(findings);
        assertThat(report().unchecked()).hasSize(unchecked);
    }

    @Test
    void streamsAndConnectionsInsideTheBrokerAreNotBlamedForTheirNature() {
        add(
                "queues",
                "'name':'s','vhost':'/','type':'stream','durable':true,'arguments':{'x-max-length-bytes':9},"
                        + "'messages_ready':9000000,'consumers':0");
        add(
                "consumers",
                "'queue':{'name':'s','vhost':'/'},'ack_required':false,'prefetch_count':0,'channel_details':[]");
        add("connections", "'name':'shovel','protocol':'Direct 0-9-1'");

        assertThat(report()).isEqualTo(new Report(List.of(), List.of(), Instant.EPOCH));
    }

    @Test
    void aLongListKeepsTheMostSevereAndCountsTheRest() {
        for (int i = 0; i < 60; i++) {
            add("queues", "'name':'q" + i + "','consumers':0,'messages_ready':" + (i == 59 ? 1000 : 999));
        }

        List<Finding> findings = Fixtures.findings(report(), "backlog");

        assertThat(findings).hasSize(51);
        assertThat(findings.get(0).subject()).contains("q59");
        assertThat(findings.get(0).severity()).isEqualTo(Severity.WARNING);
        assertThat(findings.get(50).subject()).isEqualTo("10 more");
    }

    @Test
    void aClientsNameIsCutShortAndKeptOnOneLine() {
        add("connections", "'timeout':0,'user_provided_name':'a\\nb" + "c".repeat(50_000) + "'");

        assertThat(report().findings().get(0).subject())
                .startsWith("client \"a bccc")
                .hasSizeLessThan(400);
    }

    @Property(tries = 200, seed = "19")
    void fieldsOfAnyTypeLeaveTheRestOfTheBrokerJudged(@ForAll("oddFields") Map<String, String> fields) {
        lists.clear();
        String odd = fields.entrySet().stream()
                .map(field -> "'" + field.getKey() + "':" + field.getValue())
                .collect(Collectors.joining(","));
        List.of("overview", "nodes", "vhosts", "queues", "connections", "channels", "consumers")
                .forEach(list -> add(list, odd));
        add("queues", "'arguments':{'x-max-priority':6}");

        assertThat(evidence("too-many-priorities")).containsExactly("Its x-max-priority is 6.");
    }

    @Provide
    Arbitrary<Map<String, String>> oddFields() {
        return Arbitraries.maps(
                        Arbitraries.of(
                                ("name vhost type arguments effective_policy_definition message_stats consumers queue"
                                                + " messages_ready recv_oct timeout partitions running rabbitmq_version churn_rates")
                                        .split(" ", -1)),
                        Arbitraries.of(
                                "null",
                                "true",
                                "-1",
                                "1e400",
                                "0.5",
                                "''",
                                "'quorum'",
                                "'99999999999.1'",
                                "[]",
                                "[1,null]",
                                "{}",
                                "{'publish':1,'publish_details':{'rate':1e400}}",
                                "{'x-delivery-limit':'many'}"))
                .ofMaxSize(15);
    }

    private static String rate(String counter, int perSecond) {
        return "'" + counter + "_details':{'rate':" + perSecond + "}";
    }

    private void add(String list, String fields) {
        lists.computeIfAbsent(list, key -> new ArrayList<>())
                .add(new ApiObject(JsonText.parse("{" + fields.replace('\'', '"') + "}")));
    }

    private List<String> evidence(String rule) {
        return Fixtures.findings(report(), rule).stream().map(Finding::evidence).toList();
    }

    private Report report() {
        Function<String, ApiList> list = name -> new ApiList(lists.getOrDefault(name, List.of()), List.of());
        return Fixtures.examine(
                new BrokerSnapshot(
                        list.apply("overview"),
                        list.apply("nodes"),
                        list.apply("vhosts"),
                        list.apply("queues"),
                        list.apply("connections"),
                        list.apply("channels"),
                        list.apply("consumers"),
                        List.of()),
                Thresholds.DEFAULT);
    }
}
