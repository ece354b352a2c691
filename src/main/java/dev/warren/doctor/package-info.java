/** Audits the whole broker for bad practice, by reading its management API. */
@NullMarked
package dev.warren.doctor;

import org.jspecify.annotations.NullMarked;
