package dev.warren.doctor;

/** What one kind of breach risks, and how to mend it. */
record Advice(Severity severity, String risk, String fix) {
    Advice as(Severity other) {
        return new Advice(other, risk, fix);
    }
}
