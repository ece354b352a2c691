/** Immutable settings, read and checked once at start-up. Handlers validate their own keys. */
@NullMarked
package dev.warren.config;

import org.jspecify.annotations.NullMarked;
