package dev.warren.console;

import java.time.Instant;
import java.util.UUID;

/**
 * A person who has logged in.
 *
 * @param id random, and known to no other site, so forms carry it as their CSRF token
 */
record Login(UUID id, String user, boolean admin, Instant expiresAt) {}
