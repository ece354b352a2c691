/** Metrics and traces, through MicroProfile. */
@NullMarked
package dev.warren.telemetry;

import org.jspecify.annotations.NullMarked;
