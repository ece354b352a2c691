/** Warren's tables: the inbox, held messages with their attempts, and the queue registry. */
@NullMarked
package dev.warren.store;

import org.jspecify.annotations.NullMarked;
