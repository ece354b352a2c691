/** The benchmark's driver: gives Warren and its peers the same work, checks the rows, and reports. */
@NullMarked
package dev.warren.bench;

import org.jspecify.annotations.NullMarked;
