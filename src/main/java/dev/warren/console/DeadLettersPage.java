package dev.warren.console;

import dev.warren.config.Durations;
import dev.warren.config.Settings;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.Filter;
import dev.warren.operations.Paging;
import dev.warren.operations.Queues;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Dead letters by cause and one by one. The filter is in the address, so that a view can be shared. */
@Singleton
class DeadLettersPage implements Site.SettingsSection {
    private static final int CAUSES = 8;
    private static final int ALL_CAUSES = 200;

    private final DeadLetters deadLetters;
    private final Queues queues;
    private final BulkPages bulk;
    private final Settings settings;

    @Inject
    DeadLettersPage(DeadLetters deadLetters, Queues queues, BulkPages bulk, Settings settings) {
        this.deadLetters = deadLetters;
        this.queues = queues;
        this.bulk = bulk;
        this.settings = settings;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.show("/dead-letters", this::open, "cursor", "causes").and(Filter.NAMES),
                Route.show("/discarded", this::discarded, "cursor").and(Filter.NAMES));
    }

    private void open(Visit visit) throws IOException {
        Filter filter = filter(visit);
        if (tidyAddress(visit, "/dead-letters", filter)) {
            return;
        }
        Paging causes = new Paging(null, visit.text("causes").isEmpty() ? CAUSES : ALL_CAUSES);
        visit.render(
                "deadLetters",
                Map.of(
                        "filter", filter,
                        "queues", queues.all(),
                        "jobs", bulk.lately(),
                        "causes", deadLetters.groups(filter, causes),
                        "letters", deadLetters.open(filter, visit.paging())));
    }

    private void discarded(Visit visit) throws IOException {
        Filter filter = filter(visit);
        if (tidyAddress(visit, "/discarded", filter)) {
            return;
        }
        visit.render(
                "discarded",
                Map.of(
                        "filter", filter,
                        "queues", queues.all(),
                        "kept", settings.discardedRetention(),
                        "letters", deadLetters.discarded(filter, visit.paging())));
    }

    /** A time may be typed as how long ago it was. */
    private static Filter filter(Visit visit) {
        Map<String, String> given = visit.filledIn(Filter.NAMES);
        for (String time : List.of("since", "until")) {
            Durations.parse(visit.text(time))
                    .map(Instant.now().truncatedTo(ChronoUnit.SECONDS)::minus)
                    .ifPresent(instant -> given.put(time, instant.toString()));
        }
        return Filter.parse(given);
    }

    /** Drops empty fields and fixes relative times, so that the address means the same to whoever opens it later. */
    private static boolean tidyAddress(Visit visit, String path, Filter filter) {
        boolean untidy = !visit.sent(Filter.NAMES).equals(filter.given());
        if (untidy) {
            visit.redirect(Link.with(path, filter.given()));
        }
        return untidy;
    }
}
