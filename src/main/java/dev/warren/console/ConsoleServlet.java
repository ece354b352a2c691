package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.MultipartConfig;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The one way into the console. */
@WebServlet(Link.ROOT + "/*")
@MultipartConfig
public class ConsoleServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    /** Looked up at the first request: making it reads the settings, and Warren's start must be first to do that. */
    @Inject
    transient jakarta.inject.Provider<Site> site;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.setCharacterEncoding(UTF_8.name());
        site.get().answer(request, response);
    }
}
