package dev.warren.testing.app;

import jakarta.enterprise.context.RequestScoped;

/** Shows that each message has a request scope of its own. */
@RequestScoped
public class RequestScopeProbe {
    private int uses;

    public int use() {
        return ++uses;
    }
}
