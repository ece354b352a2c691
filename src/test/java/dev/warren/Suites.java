package dev.warren;

import org.junit.platform.suite.api.ExcludePackages;
import org.junit.platform.suite.api.IncludeClassNamePatterns;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/**
 * The integration tests, in the parts that two JVMs take in turn. Tests that share a server are in one part, so that it
 * starts once. Parts start in reverse alphabetical order, which puts the long ones first.
 */
final class Suites {
    private static final String LIBRARY = "dev.warren.library";
    private static final String FAULTS = "dev.warren.faults";
    private static final String DOCTOR = "dev.warren.doctor";
    private static final String CONTAINER = "dev.warren.container";
    private static final String CHAOS = "dev.warren.chaos";

    private Suites() {}

    @Suite
    @IncludeClassNamePatterns(".*IT")
    abstract static class Part {}

    /** All that is in no other part. */
    @SelectPackages("dev.warren")
    @ExcludePackages({LIBRARY, FAULTS, DOCTOR, CONTAINER, CHAOS})
    static class SharedServer extends Part {}

    @SelectPackages(LIBRARY)
    static class Library extends Part {}

    @SelectPackages(FAULTS)
    static class Faults extends Part {}

    @SelectPackages(DOCTOR)
    static class Doctor extends Part {}

    @SelectPackages(CONTAINER)
    static class Container extends Part {}

    @SelectPackages(CHAOS)
    static class Chaos extends Part {}
}
