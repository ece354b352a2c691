package dev.warren.console;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** Leads from {@code /} to the console. */
@WebServlet("")
class RootRedirect extends HttpServlet {
    private static final long serialVersionUID = 1;

    /** The container needs a public constructor. */
    public RootRedirect() {}

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        response.setStatus(HttpServletResponse.SC_FOUND);
        response.setHeader("Location", Link.ROOT);
    }
}
