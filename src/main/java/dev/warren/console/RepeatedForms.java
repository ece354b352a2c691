package dev.warren.console;

import dev.warren.operations.Submissions;
import dev.warren.store.SubmissionTable.Redirect;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** A form that is posted twice, as by a double click, acts once. Both requests lead to the same page. */
final class RepeatedForms implements ContainerRequestFilter, ContainerResponseFilter {
    /** A random value in each form. */
    static final String FIELD = "once";

    private static final String CLAIMED = RepeatedForms.class.getName();

    private final PageContext context;
    private final Supplier<Submissions> submissions;

    RepeatedForms(PageContext context, Supplier<Submissions> submissions) {
        this.context = context;
        this.submissions = submissions;
    }

    @Override
    public void filter(ContainerRequestContext call) {
        UUID id = context.submissionId();
        if (id != null && context.mayChange()) {
            Optional<Redirect> earlier = submissions.get().begin(id);
            earlier.ifPresentOrElse(
                    result -> call.abortWith(context.redirect(result.location(), result.notice())),
                    () -> call.setProperty(CLAIMED, id));
        }
    }

    @Override
    public void filter(ContainerRequestContext call, ContainerResponseContext response) {
        if (call.getProperty(CLAIMED) instanceof UUID id) {
            submissions.get().end(id, context.redirected());
        }
    }
}
