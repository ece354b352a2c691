package dev.warren.doctor;

import java.util.List;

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
}
