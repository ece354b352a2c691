package dev.warren.doctor;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The part of a list that was seen.
 *
 * @param gaps why there may be more; empty if the list is complete
 */
record ApiList(List<ApiObject> items, List<String> gaps) {
    static ApiList unavailable(String why) {
        return new ApiList(List.of(), List.of(why));
    }

    ApiList where(Predicate<ApiObject> wanted) {
        return new ApiList(items.stream().filter(wanted).toList(), gaps);
    }

    ApiList withGaps(List<String> more) {
        return new ApiList(items, Stream.concat(gaps.stream(), more.stream()).toList());
    }
}
