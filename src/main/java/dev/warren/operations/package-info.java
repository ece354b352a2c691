/** What an operator sees and does, for the HTTP API and the console. Each action is audited in its own transaction. */
@NullMarked
package dev.warren.operations;

import org.jspecify.annotations.NullMarked;
