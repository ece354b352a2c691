package dev.warren.doctor;

/** How soon a finding needs a person, most urgent first. */
public enum Severity {
    /** Messages are being lost, or the broker is impaired. */
    CRITICAL,
    /** A crash, a restart or more load would do harm. */
    WARNING,
    /** Wasteful, or worth a look. */
    INFO
}
