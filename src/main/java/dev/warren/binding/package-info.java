/**
 * Converts between a message's body and a Java value. JSON-B builds and writes the objects. As it would round, guess and
 * skip, it reads through a parser that checks each token against a schema derived from the target type.
 */
@NullMarked
package dev.warren.binding;

import org.jspecify.annotations.NullMarked;
