/** Starting, stopping and health. */
@NullMarked
package dev.warren.runtime;

import org.jspecify.annotations.NullMarked;
