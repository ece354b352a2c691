/** The types that application code imports. */
@NullMarked
package dev.warren;

import org.jspecify.annotations.NullMarked;
