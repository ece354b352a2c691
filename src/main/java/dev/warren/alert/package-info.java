/** Alerts by webhook and mail. */
@NullMarked
package dev.warren.alert;

import org.jspecify.annotations.NullMarked;
