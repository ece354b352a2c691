/** The operations console: server-rendered pages over the operations, with a login of its own. */
@NullMarked
package dev.warren.console;

import org.jspecify.annotations.NullMarked;
