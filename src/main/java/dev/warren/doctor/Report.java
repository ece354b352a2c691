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
public record Report(List<Finding> findings, List<Unchecked> unchecked, Instant at) {
    /** How soon a finding needs a person, most urgent first. */
    public enum Severity {
        /** Messages are being lost, or the broker is impaired. */
        CRITICAL,
        /** A crash, a restart or more load would do harm. */
        WARNING,
        /** Wasteful, or worth a look. */
        INFO
    }

    /**
     * One violation of a rule. The subject and the evidence quote names that other clients chose, so show them as text.
     *
     * @param subject the client, queue, virtual host or node
     */
    public record Finding(String rule, Severity severity, String subject, String evidence, String risk, String fix) {}

    /** A rule that could not be checked everywhere. It may still have findings from the part that was seen. */
    public record Unchecked(String rule, String why) {}
}
