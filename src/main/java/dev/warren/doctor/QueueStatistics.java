package dev.warren.doctor;

/** What only the management API knows of a queue. It runs some seconds behind. */
public record QueueStatistics(long unacked) {}
