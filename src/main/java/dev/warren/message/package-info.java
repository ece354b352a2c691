/** A message as a value: its envelope, id and key, its stored form, and packs. */
@NullMarked
package dev.warren.message;

import org.jspecify.annotations.NullMarked;
