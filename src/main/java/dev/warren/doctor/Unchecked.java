package dev.warren.doctor;

/** A rule that could not be checked everywhere. It may still have findings from the part that was seen. */
public record Unchecked(String rule, String why) {}
