package dev.warren.doctor;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The part of a list that was seen.
 *
 * @param gaps why there may be more; empty if the list is complete
 */
record Listing(List<Item> items, List<String> gaps) {
    static Listing unseen(String why) {
        return new Listing(List.of(), List.of(why));
    }

    Listing where(Predicate<Item> wanted) {
        return new Listing(items.stream().filter(wanted).toList(), gaps);
    }

    Listing withGaps(List<String> more) {
        return new Listing(items, Stream.concat(gaps.stream(), more.stream()).toList());
    }
}
