package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.operations.Paging;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request to the console, and the ways to answer it. Templates get it as {@code visit}. */
final class Visit {
    private static final int ROWS = 50;
    private static final String NOTICE = "warren-notice";
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Visit.class.getClassLoader(), Visit.class.getPackageName());

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final @Nullable Login login;

    Visit(HttpServletRequest request, HttpServletResponse response, @Nullable Login login) {
        this.request = request;
        this.response = response;
        this.login = login;
    }

    HttpServletRequest request() {
        return request;
    }

    Cookies cookies() {
        return new Cookies(request, response);
    }

    boolean loggedIn() {
        return login != null;
    }

    String user() {
        return requireNonNull(login).user();
    }

    boolean mayChange() {
        return login != null && login.admin();
    }

    String csrfToken() {
        return requireNonNull(login).id().toString();
    }

    /** Whether a script asked, and the browser stays on its page. */
    boolean scripted() {
        return request.getHeader("HX-Request") != null;
    }

    boolean reading() {
        return request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    }

    String address() {
        return request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
    }

    /** A parameter of the query or the form, exactly as sent; empty if there is none. */
    String text(String name) {
        return requireNonNullElse(request.getParameter(name), "");
    }

    String required(String name) {
        if (text(name).isEmpty()) {
            throw new Refusal(400, "The parameter \"" + name + "\" is missing.");
        }
        return text(name);
    }

    /** The rows that were ticked. */
    List<UUID> ids() {
        return Stream.ofNullable(request.getParameterValues("ids"))
                .flatMap(Arrays::stream)
                .map(Visit::uuid)
                .toList();
    }

    /** Those of the named parameters that were sent, blank ones too. */
    Map<String, String> sent(Collection<String> names) {
        Map<String, String> sent = new LinkedHashMap<>();
        names.stream().filter(name -> request.getParameter(name) != null).forEach(name -> sent.put(name, text(name)));
        return sent;
    }

    /** The same for a form, which also sends the fields that were left empty. */
    Map<String, String> filledIn(Collection<String> names) {
        Map<String, String> filledIn = sent(names);
        filledIn.values().removeIf(String::isBlank);
        return filledIn;
    }

    Paging paging() {
        return new Paging(text("cursor").isBlank() ? null : text("cursor"), ROWS);
    }

    /** This page's address with one parameter changed or, for an empty value, left out. It starts at the first row. */
    String here(String name, String value) {
        Map<String, String> parameters =
                sent(new TreeSet<>(request.getParameterMap().keySet()));
        parameters.remove("cursor");
        parameters.put(name, value);
        return Link.with(requireNonNullElse(request.getPathInfo(), ""), parameters);
    }

    byte[] file(String name) throws IOException {
        try {
            Part part = request.getPart(name);
            if (part == null
                    || requireNonNullElse(part.getSubmittedFileName(), "").isEmpty()) {
                throw new Refusal(400, "No file was chosen.");
            }
            try (InputStream in = part.getInputStream()) {
                return in.readAllBytes();
            } finally {
                part.delete();
            }
        } catch (ServletException e) {
            throw new Refusal(400, "The form holds no file.");
        }
    }

    /** What the last action left for this page to say. It is said once. */
    Optional<String> takeNotice() {
        Optional<String> notice =
                scripted() ? Optional.empty() : cookies().get(NOTICE).filter(hex -> hex.matches("(?:[0-9a-f]{2})++"));
        notice.ifPresent(said -> cookies().remove(NOTICE));
        return notice.map(hex -> new String(HexFormat.of().parseHex(hex), UTF_8));
    }

    void render(String template, Map<String, ?> model) throws IOException {
        render(HttpServletResponse.SC_OK, template, model);
    }

    /** Renders first and sends after, so that a failure leaves no half page. */
    void render(int status, String template, Map<String, ?> model) throws IOException {
        Map<String, Object> parameters = new HashMap<>(model);
        parameters.put("visit", this);
        StringOutput page = new StringOutput();
        TEMPLATES.render(template + ".jte", parameters, page);
        response.setStatus(status);
        send("text/html;charset=UTF-8", page.toString().getBytes(UTF_8));
    }

    /** Never under the message's own type, which could make a browser run it. */
    void download(String fileName, byte[] bytes) throws IOException {
        response.setHeader("Content-Disposition", "attachment; filename=\"" + fileName + "\"");
        send("application/octet-stream", bytes);
    }

    void redirect(String address) {
        response.setStatus(scripted() ? HttpServletResponse.SC_OK : HttpServletResponse.SC_SEE_OTHER);
        response.setHeader(scripted() ? "HX-Redirect" : "Location", address);
    }

    void redirect(String address, String notice) {
        cookies().set(NOTICE, HexFormat.of().formatHex(Show.brief(notice).getBytes(UTF_8)));
        redirect(address);
    }

    private void send(String type, byte[] bytes) throws IOException {
        response.setContentType(type);
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }

    private static UUID uuid(String text) {
        try {
            return UUID.fromString(text.strip());
        } catch (IllegalArgumentException e) {
            throw new Refusal(400, "\"" + text + "\" is not an id that Warren gave out.");
        }
    }
}
