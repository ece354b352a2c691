package dev.warren.config;

/** Whether this is the stock WAR, or the library in someone's application. */
public final class Packaging {
    /** The library leaves out the HTTP API. */
    public static final boolean STOCK = Packaging.class.getResource("/dev/warren/rest/package-info.class") != null;

    private Packaging() {}
}
