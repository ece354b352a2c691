/** All SQL on Warren's tables. Each table has one class; the classes named Held* share warren.held by job. */
@NullMarked
package dev.warren.store;

import org.jspecify.annotations.NullMarked;
