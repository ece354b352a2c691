package dev.warren.doctor;

import java.util.List;

/**
 * What the management API showed of the whole broker.
 *
 * @param overview one item, or none
 * @param trafficGaps why message counters and rates are missing, if they are
 */
record Snapshot(
        Listing overview,
        Listing nodes,
        Listing virtualHosts,
        Listing queues,
        Listing connections,
        Listing channels,
        Listing consumers,
        List<String> trafficGaps) {

    static Snapshot unseen(String why) {
        Listing none = Listing.unseen(why);
        return new Snapshot(none, none, none, none, none, none, none, List.of());
    }
}
