package dev.warren.doctor;

import java.util.Map;

/** A physical queue in Warren's virtual host, as Warren would declare it. */
public record ExpectedQueue(String name, boolean durable, Map<String, Object> arguments) {}
