package dev.warren.config;

import java.time.Instant;
import java.util.UUID;

/** Who this running copy of Warren is. It is a new one after each start. */
public final class ThisInstance {
    public static final UUID ID = UUID.randomUUID();

    /** Short enough to show, and to go in the names of its connections. */
    public static final String NAME = ID.toString().substring(0, 8);

    @SuppressWarnings("TimeInStaticInitializer") // The class is loaded at the start.
    public static final Instant STARTED_AT = Instant.now();

    private ThisInstance() {}
}
