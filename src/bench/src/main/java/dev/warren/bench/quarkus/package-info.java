/** The Quarkus peer, which has a build of its own in {@code src/bench/quarkus}. */
@NullMarked
package dev.warren.bench.quarkus;

import org.jspecify.annotations.NullMarked;
