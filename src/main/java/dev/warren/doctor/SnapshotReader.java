package dev.warren.doctor;

import dev.warren.config.Authority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the broker, one request at a time, and notes what this login and this broker's settings hide. */
final class SnapshotReader {
    static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** The broker cannot page consumers, so a longer list is not asked for. */
    static final int MAX_CONSUMERS = 10_000;

    static final int MAX_PERMISSION_PROBES = 20;

    private static final String OVERVIEW = "rabbitmq_version,rates_mode,disable_stats,object_totals,churn_rates";
    private static final String NODES = "name,running,mem_alarm,disk_free_alarm,partitions";
    private static final String CONNECTIONS =
            "name,vhost,user,user_provided_name,peer_host,protocol,timeout,channels,recv_oct";
    private static final String CONSUMERS =
            "queue,ack_required,prefetch_count,channel_details.name,channel_details.connection_name";
    private static final String CHANNELS = "name,vhost,connection_details.name,consumer_count,confirm,transactional,"
            + "global_prefetch_count,idle_since,reductions_details.rate,"
            + traffic(
                    "publish", "publish_details.rate", "confirm", "get", "get_no_ack", "get_empty", "drop_unroutable");
    private static final String QUEUES = "name,vhost,type,durable,exclusive,auto_delete,arguments,"
            + "effective_policy_definition,consumers,messages,messages_ready,"
            + "messages_ready_details.rate,messages_unacknowledged,message_bytes,message_bytes_persistent,"
            + traffic(
                    "ack",
                    "redeliver",
                    "publish_details.rate",
                    "ack_details.rate",
                    "redeliver_details.rate",
                    "deliver_no_ack_details.rate",
                    "get_details.rate",
                    "get_no_ack_details.rate",
                    "get_empty_details.rate");

    private static final String COLLECTOR_OFF =
            "The broker's metrics collector, or its management statistics, are off.";
    private static final String RATES_OFF = "The broker counts no messages: its management.rates_mode is none.";
    private static final String NOT_MONITORING =
            "The management login lacks the monitoring tag, so it sees only its own clients and virtual hosts.";

    private SnapshotReader() {}

    static BrokerSnapshot read(ManagementClient client) {
        ManagementReader reader = new ManagementReader(client, TIMEOUT);
        try {
            ApiObject overview = reader.object("overview?columns=" + OVERVIEW, "rabbitmq_version");
            return read(reader, overview, reader.loginTags());
        } catch (ManagementException e) {
            return BrokerSnapshot.unavailable(e.why());
        }
    }

    private static BrokerSnapshot read(ManagementReader reader, ApiObject overview, Set<String> tags) {
        boolean administrator = tags.contains("administrator");
        boolean monitoring = administrator || tags.contains("monitoring");
        boolean collecting = !overview.is("disable_stats");
        List<String> rights = monitoring ? List.of() : List.of(NOT_MONITORING);
        ApiList off = ApiList.unavailable(COLLECTOR_OFF);

        ApiList nodes = !monitoring
                ? ApiList.unavailable(NOT_MONITORING)
                : collecting ? reader.listOrGap("nodes?columns=" + NODES) : off;
        // RabbitMQ 4.2 answers 500 if this list is asked for with pages or columns.
        ApiList virtualHosts = reader.listOrGap("vhosts");
        ApiList queues = reader.paged("queues", QUEUES);
        List<String> hidden = monitoring && !administrator ? hidden(reader, virtualHosts, queues) : rights;
        // Before connections, so that their byte counts cover the messages counted here.
        ApiList channels = collecting ? reader.paged("channels", CHANNELS).withGaps(rights) : off;
        return new BrokerSnapshot(
                new ApiList(List.of(overview), rights),
                nodes,
                virtualHosts.withGaps(rights),
                queues.withGaps(hidden),
                collecting ? reader.paged("connections", CONNECTIONS).withGaps(rights) : off,
                channels,
                collecting ? consumers(reader, overview).withGaps(hidden) : off,
                !collecting
                        ? List.of(COLLECTOR_OFF)
                        : overview.text("rates_mode").equals("none") ? List.of(RATES_OFF) : List.of());
    }

    private static ApiList consumers(ManagementReader reader, ApiObject overview) {
        long count = overview.count("object_totals.consumers");
        return count <= MAX_CONSUMERS
                ? reader.listOrGap("consumers?columns=" + CONSUMERS)
                : ApiList.unavailable("The broker is too large: it has " + FindingText.count(count, "consumer")
                        + ", and cannot list them in pages.");
    }

    /** Without permission, a virtual host looks empty in the list of all queues. Only asking for it tells. */
    private static List<String> hidden(ManagementReader reader, ApiList virtualHosts, ApiList queues) {
        Set<String> withoutQueues = new TreeSet<>();
        virtualHosts.items().forEach(virtualHost -> withoutQueues.add(virtualHost.name()));
        queues.items().forEach(queue -> withoutQueues.remove(queue.virtualHost()));
        List<String> hidden = new ArrayList<>();
        for (String name : withoutQueues.stream().limit(MAX_PERMISSION_PROBES).toList()) {
            try {
                reader.object("queues/" + Authority.encode(name) + "?page=1&page_size=1&columns=name", "page_count");
            } catch (ManagementException e) {
                hidden.add(name);
            }
        }
        List<String> gaps = new ArrayList<>(virtualHosts.gaps());
        if (!hidden.isEmpty()) {
            gaps.add("The management login cannot list the queues of vhost " + FindingText.firstFew(hidden)
                    + ": give it a permission there, even an empty one.");
        }
        if (withoutQueues.size() > MAX_PERMISSION_PROBES) {
            gaps.add("No queues show in "
                    + FindingText.count(withoutQueues.size() - MAX_PERMISSION_PROBES, "further vhost")
                    + ", which may be for lack of permission.");
        }
        return gaps;
    }

    private static String traffic(String... counters) {
        return Stream.of(counters).map(counter -> "message_stats." + counter).collect(Collectors.joining(","));
    }
}
