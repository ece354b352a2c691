/** Authentication, for the API and the console. */
@NullMarked
package dev.warren.login;

import org.jspecify.annotations.NullMarked;
