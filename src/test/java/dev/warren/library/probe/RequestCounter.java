package dev.warren.library.probe;

import jakarta.enterprise.context.RequestScoped;

/** Can be used only while a request scope is active. */
@RequestScoped
public class RequestCounter {
    private int calls;

    public int call() {
        return ++calls;
    }
}
