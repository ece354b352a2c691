/** The test kit for applications. It is in the artifact {@code warren-test}, and in neither the library nor the WAR. */
@NullMarked
package dev.warren.test;

import org.jspecify.annotations.NullMarked;
