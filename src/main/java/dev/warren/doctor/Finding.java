package dev.warren.doctor;

/**
 * One violation of a rule. The subject and the evidence quote names that other clients chose, so show them as text.
 *
 * @param subject the client, queue, virtual host or node
 */
public record Finding(String rule, Severity severity, String subject, String evidence, String risk, String fix) {}
