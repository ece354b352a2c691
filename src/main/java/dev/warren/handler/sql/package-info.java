/** The {@code sql} handler: runs one configured statement for each JSON message, a group at a time. */
@NullMarked
package dev.warren.handler.sql;

import org.jspecify.annotations.NullMarked;
