/** The HTTP API. Each resource parses, makes one call, and renders the result. */
@NullMarked
package dev.warren.rest;

import org.jspecify.annotations.NullMarked;
