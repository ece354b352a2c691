/** A MicroProfile Rest Client for the HTTP API of a Warren that runs elsewhere. */
@NullMarked
package dev.warren.client;

import org.jspecify.annotations.NullMarked;
