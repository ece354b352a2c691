/** The application code that is added to the stock WAR. The peers use the same entity. */
@NullMarked
package dev.warren.bench.orders;

import org.jspecify.annotations.NullMarked;
