package dev.warren.console;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * A person who has logged in.
 *
 * @param id random, and known to no other site, so forms carry it as their CSRF token
 * @param grants their labels
 */
record Login(UUID id, String user, List<String> grants, Instant expiresAt) {}
