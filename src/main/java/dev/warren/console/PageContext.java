package dev.warren.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.operations.Access;
import dev.warren.operations.Caller;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.Parameters;
import dev.warren.operations.Problem;
import dev.warren.store.Page;
import dev.warren.store.SubmissionTable.Redirect;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The current request to the console, and the ways to answer it. Templates get it as {@code context}. */
@RequestScoped
class PageContext {
    static final String CSRF_FIELD = "csrf";
    static final String READ_ONLY = "You are logged in as a viewer. Only an admin can change anything.";

    private static final int ROWS = 50;
    private static final String NOTICE = "warren-notice";
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, PageContext.class.getClassLoader(), PageContext.class.getPackageName());

    private final List<String> setCookieHeaders = new ArrayList<>();
    private @Nullable Login login;
    private @Nullable Caller caller;
    private @Nullable String queue;
    private Parameters parameters = Parameters.NONE;
    private byte @Nullable [] file;
    private @Nullable Redirect redirected;

    @Inject
    HttpServletRequest request;

    @Inject
    void findLogin(LoginService logins, Access access) {
        login = logins.find(cookies()::get).orElse(null);
        Caller found = login == null ? null : access.withGrants(login.user(), login.grants());
        // A login ends when the settings no longer give it a role.
        caller = found != null && found.hasRole(EndpointRules.VIEWER) ? found : null;
    }

    HttpServletRequest request() {
        return request;
    }

    Cookies cookies() {
        return new Cookies(request, setCookieHeaders);
    }

    boolean loggedIn() {
        return caller != null;
    }

    Caller caller() {
        return requireNonNull(caller);
    }

    /** In any queue. */
    boolean mayChange() {
        return caller != null && caller.hasRole(EndpointRules.ADMIN);
    }

    /** Names the queue that this page's buttons act on, if a parameter {@code queue} does not. */
    void setQueue(String name) {
        queue = name;
    }

    /** Why this login cannot use the page's buttons; empty if it can. */
    Optional<String> whyReadOnly() {
        String name = requireNonNullElse(queue, text("queue"));
        return !mayChange()
                ? Optional.of(READ_ONLY)
                : name.isEmpty() || caller().hasRole(EndpointRules.ADMIN, name)
                        ? Optional.empty()
                        : Optional.of("You are a viewer of this queue. Only its admins can change anything.");
    }

    String csrfToken() {
        return requireNonNull(login).id().toString();
    }

    /** Whether a script asked, and the browser stays on its page. */
    boolean scripted() {
        return request.getHeader("HX-Request") != null;
    }

    boolean onlyReads() {
        return EndpointRules.onlyReads(request.getMethod());
    }

    String address() {
        return request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
    }

    /** Reads the query and the form, once. */
    Parameters readParameters() throws IOException {
        boolean multipart = String.valueOf(request.getContentType()).startsWith(MediaType.MULTIPART_FORM_DATA);
        String form = onlyReads()
                ? ""
                : multipart ? readParts() : new String(request.getInputStream().readAllBytes(), ISO_8859_1);
        parameters = Parameters.ofQuery(requireNonNullElse(request.getQueryString(), "") + "&" + form);
        return parameters;
    }

    Parameters parameters() {
        return parameters;
    }

    String text(String name) {
        return parameters.raw(name);
    }

    String required(String name) {
        return parameters.required(name);
    }

    /** Those of the parameters, named with spaces between them, that have a value. */
    Map<String, String> filter(String names) {
        Map<String, String> given = parameters.withoutBlanks().toMap();
        given.keySet().retainAll(List.of(names.split(" ")));
        return given;
    }

    Page.Request page() {
        return parameters.page(ROWS);
    }

    byte[] file() {
        if (file == null) {
            throw Problem.invalid("No file was chosen.");
        }
        return file;
    }

    /** This page's address with one parameter changed or, for an empty value, left out. It starts at the first row. */
    String here(String name, String value) {
        return Link.with(
                requireNonNullElse(request.getPathInfo(), ""),
                parameters.with("cursor", "").with(name, value).toMap());
    }

    /** What the last action left for this page to say. It is said once. */
    Optional<String> takeNotice() {
        Optional<String> notice =
                scripted() ? Optional.empty() : cookies().get(NOTICE).filter(hex -> hex.matches("(?:[0-9a-f]{2})++"));
        notice.ifPresent(said -> cookies().remove(NOTICE));
        return notice.map(hex -> new String(HexFormat.of().parseHex(hex), UTF_8));
    }

    Response render(String template, Map<String, ?> model) {
        return render(Response.ok(), template, model);
    }

    Response render(Response.ResponseBuilder response, String template, Map<String, ?> model) {
        Map<String, Object> arguments = new HashMap<>(model);
        arguments.put("context", this);
        StringOutput page = new StringOutput();
        TEMPLATES.render(template + ".jte", arguments, page);
        return withCookies(
                response.type("text/html;charset=UTF-8").entity(page.toString().getBytes(UTF_8)));
    }

    Response redirect(String address) {
        return redirect(address, null);
    }

    Response redirect(String address, @Nullable String notice) {
        redirected = new Redirect(address, notice);
        if (notice != null) {
            cookies().set(NOTICE, HexFormat.of().formatHex(Formats.brief(notice).getBytes(UTF_8)));
        }
        return withCookies(
                scripted()
                        ? Response.ok().header("HX-Redirect", address)
                        : Response.status(Response.Status.SEE_OTHER).header(HttpHeaders.LOCATION, address));
    }

    @Nullable
    Redirect redirected() {
        return redirected;
    }

    /** The same for each post of one form with the same content; null if this is not such a form. */
    @Nullable
    UUID submissionId() {
        return text(RepeatedForms.FIELD).isEmpty()
                ? null
                : UUID.nameUUIDFromBytes(
                        Link.with(address(), parameters.toMap()).getBytes(UTF_8));
    }

    private Response withCookies(Response.ResponseBuilder response) {
        setCookieHeaders.forEach(cookie -> response.header(HttpHeaders.SET_COOKIE, cookie));
        return response.build();
    }

    /** Keeps the file, and returns the other fields as a form would send them. */
    private String readParts() throws IOException {
        StringBuilder fields = new StringBuilder();
        try {
            for (Part part : request.getParts()) {
                try (InputStream in = part.getInputStream()) {
                    if (part.getSubmittedFileName() == null) {
                        String value = URLEncoder.encode(new String(in.readAllBytes(), UTF_8), UTF_8);
                        fields.append('&')
                                .append(URLEncoder.encode(part.getName(), UTF_8))
                                .append('=')
                                .append(value);
                    } else if (!part.getSubmittedFileName().isEmpty()) {
                        file = in.readAllBytes();
                    }
                } finally {
                    part.delete();
                }
            }
        } catch (ServletException | IOException e) {
            throw Problem.invalid("The form is malformed.");
        }
        return fields.toString();
    }
}
