package dev.warren.doctor;

import java.time.Instant;
import java.util.List;

/**
 * The result of one audit.
 *
 * @param findings the most severe first
 * @param unchecked at most one for each rule
 * @param at when the broker was read
 */
public record Report(List<Finding> findings, List<Unchecked> unchecked, Instant at) {}
