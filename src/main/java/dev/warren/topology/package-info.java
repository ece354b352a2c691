/** The part of the broker's topology that depends on what all instances have recorded in the database. */
@NullMarked
package dev.warren.topology;

import org.jspecify.annotations.NullMarked;
