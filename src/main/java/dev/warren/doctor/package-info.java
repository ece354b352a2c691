/** Uses the broker's management API: audits the broker for bad practice, and guards Warren's queues from policies. */
@NullMarked
package dev.warren.doctor;

import org.jspecify.annotations.NullMarked;
