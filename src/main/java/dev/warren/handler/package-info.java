/** What a handler is to the rest of Warren, and the discovery of {@code @Handles} methods. */
@NullMarked
package dev.warren.handler;

import org.jspecify.annotations.NullMarked;
