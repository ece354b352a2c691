package dev.warren.console;

import dev.warren.operations.Charts;
import dev.warren.operations.DeadLetterGroup;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.Filter;
import dev.warren.operations.Overview;
import dev.warren.operations.Paging;
import dev.warren.operations.QueueStatus;
import dev.warren.operations.Queues;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Whether all is well and, if not, what is wrong and since when. It answers whatever is down. */
@Singleton
class OverviewPage implements Site.SettingsSection {
    static final int CAUSES = 3;

    /** Each costs a query at every refresh. */
    private static final int MOST_SPARKLINES = 25;

    private static final Duration SPARKLINE_SPAN = Duration.ofMinutes(5);

    private final Overview overview;
    private final Queues queues;
    private final DeadLetters deadLetters;
    private final Charts charts;
    private final BulkPages bulk;

    @Inject
    OverviewPage(Overview overview, Queues queues, DeadLetters deadLetters, Charts charts, BulkPages bulk) {
        this.overview = overview;
        this.queues = queues;
        this.deadLetters = deadLetters;
        this.charts = charts;
        this.bulk = bulk;
    }

    @Override
    public List<Route> routes() {
        return List.of(Route.show("", this::show, "span"));
    }

    private void show(Visit visit) throws IOException {
        Duration span = Plot.span(visit);
        Overview.Status status = overview.status();
        List<QueueStatus> all = queues.all();
        List<DeadLetterGroup> causes = Stored.ifReachable(() ->
                        deadLetters.groups(Filter.ALL, new Paging(null, CAUSES)).items())
                .orElse(List.of());
        visit.render(
                "overview",
                Map.of(
                        "status", status,
                        "queues", all,
                        "concerns", Concern.all(status, all, causes),
                        "jobs", Stored.ifReachable(bulk::lately).orElse(List.of()),
                        "plot", Stored.ifReachable(() -> new Plot(charts.ofAll(span), span)),
                        "sparklines", Stored.ifReachable(() -> sparklines(all)).orElse(Map.of())));
    }

    private Map<String, String> sparklines(List<QueueStatus> all) {
        return all.size() > MOST_SPARKLINES
                ? Map.of()
                : all.stream()
                        .map(QueueStatus::name)
                        .collect(Collectors.toMap(
                                name -> name,
                                name -> new Plot(charts.of(name, SPARKLINE_SPAN), SPARKLINE_SPAN).sparkline()));
    }
}
