package dev.warren.doctor;

import java.time.Instant;
import java.util.Optional;

/**
 * What only the management API knows of a queue. It runs some seconds behind.
 *
 * @param headTimestamp the {@code timestamp} property of the oldest message; only classic queues report it
 */
public record QueueStatistics(long unacked, Optional<Instant> headTimestamp) {}
