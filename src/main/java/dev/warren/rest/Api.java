package dev.warren.rest;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** The root of the HTTP API. */
@ApplicationPath("/api")
public class Api extends Application {
    static final String ADMIN = "admin";
    static final String VIEWER = "viewer";
    static final String PUBLISHER = "publisher";
}
