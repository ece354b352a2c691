package dev.warren.doctor;

import dev.warren.message.JsonText;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the management API showed of the whole broker.
 *
 * @param overview one item, or none
 * @param trafficGaps why message counters and rates are missing, if they are
 */
record BrokerSnapshot(
        ApiList overview,
        ApiList nodes,
        ApiList virtualHosts,
        ApiList queues,
        ApiList connections,
        ApiList channels,
        ApiList consumers,
        List<String> trafficGaps) {

    static BrokerSnapshot unavailable(String why) {
        ApiList none = ApiList.unavailable(why);
        return new BrokerSnapshot(none, none, none, none, none, none, none, List.of());
    }

    /** Some queues, and of the rest only the broker's version, which their rules need. */
    BrokerSnapshot onlyQueues(Predicate<ApiObject> wanted) {
        ApiList hidden =
                ApiList.unavailable("Only a login with all queues sees clients, nodes and the rest of the broker.");
        List<ApiObject> version = overview.items().stream()
                .map(whole -> new ApiObject(JsonText.PROVIDER
                        .createObjectBuilder()
                        .add("rabbitmq_version", whole.text("rabbitmq_version"))
                        .build()))
                .toList();
        return new BrokerSnapshot(
                new ApiList(version, hidden.gaps()),
                hidden,
                hidden,
                queues.where(wanted),
                hidden,
                hidden,
                hidden,
                trafficGaps);
    }
}
