package dev.warren.doctor;

import dev.warren.doctor.Report.Severity;

/** What one kind of violation risks, and how to fix it. */
record FindingType(Severity severity, String risk, String fix) {
    FindingType as(Severity other) {
        return new FindingType(other, risk, fix);
    }
}
