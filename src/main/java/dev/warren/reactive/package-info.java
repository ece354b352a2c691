/** The MicroProfile Reactive Messaging connector. On a server without that feature, only the extension is loaded. */
@NullMarked
package dev.warren.reactive;

import org.jspecify.annotations.NullMarked;
