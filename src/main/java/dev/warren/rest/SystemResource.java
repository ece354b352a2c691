package dev.warren.rest;

import dev.warren.operations.Audit;
import dev.warren.operations.Checkup;
import dev.warren.operations.Overview;
import dev.warren.operations.Paging;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** The installation as a whole. */
@Path("/")
@ApplicationScoped
@RolesAllowed({Api.ADMIN, Api.VIEWER})
public class SystemResource {
    @Inject
    Overview overview;

    @Inject
    Audit audit;

    @Inject
    Checkup checkup;

    @GET
    @Path("status")
    public Response status(@Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(overview.status());
    }

    @GET
    @Path("audit")
    public Response audit(@Context HttpServletRequest request) {
        Map<String, String> query = Query.of(request, "queue", "user", "action", "subject", "cursor", "limit");
        return Answers.ok(audit.list(query, Paging.parse(query)));
    }

    @GET
    @Path("doctor")
    public Response doctor(@Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(checkup.report());
    }
}
