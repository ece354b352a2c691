package dev.warren.console;

import dev.warren.operations.Audit;
import dev.warren.operations.Checkup;
import dev.warren.operations.Pending;
import dev.warren.operations.Queues;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The pages that are one list each: pending messages, the doctor's findings and the audit log. */
@Singleton
class ReportPages implements Site.SettingsSection {
    private static final List<String> PENDING_FILTER = List.of("queue", "state", "unsendable");
    private static final List<String> AUDIT_FILTER = List.of("queue", "user", "action", "subject");

    private final Pending pending;
    private final Checkup checkup;
    private final Audit audit;
    private final Queues queues;

    @Inject
    ReportPages(Pending pending, Checkup checkup, Audit audit, Queues queues) {
        this.pending = pending;
        this.checkup = checkup;
        this.audit = audit;
        this.queues = queues;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.show("/pending", this::pending, "cursor").and(PENDING_FILTER),
                Route.change("/pending/cancel", this::cancel, "id"),
                Route.show("/doctor", visit -> visit.render("doctor", Map.of("report", checkup.report()))),
                Route.show("/audit", this::audit, "cursor").and(AUDIT_FILTER));
    }

    private void pending(Visit visit) throws IOException {
        Map<String, String> filter = visit.filledIn(PENDING_FILTER);
        visit.render(
                "pending",
                Map.of(
                        "page",
                        pending.list(filter, visit.paging()),
                        "queues",
                        queues.all(),
                        "filtered",
                        !filter.isEmpty()));
    }

    private void cancel(Visit visit) {
        boolean triedBefore = pending.cancel(visit.user(), visit.required("id")).triedBefore();
        visit.redirect(
                Link.to("/pending"),
                triedBefore ? "Cancelled, but an earlier try at sending it may have arrived." : "Cancelled.");
    }

    private void audit(Visit visit) throws IOException {
        Map<String, String> filter = visit.filledIn(AUDIT_FILTER);
        visit.render(
                "audit",
                Map.of(
                        "page",
                        audit.list(filter, visit.paging()),
                        "queues",
                        queues.all(),
                        "filtered",
                        !filter.isEmpty()));
    }
}
