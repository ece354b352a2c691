/** What Warren is measured against. Each claims the message id in the transaction that writes the row. */
@NullMarked
package dev.warren.bench.peers;

import org.jspecify.annotations.NullMarked;
