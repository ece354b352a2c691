package dev.warren;

import jakarta.inject.Qualifier;
import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks the producer of the {@code EntityManager} that Warren is to use, in an application with more than one
 * persistence unit. The unit lists {@code META-INF/warren-orm.xml}, and is on Warren's data source.
 */
@Documented
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
public @interface WarrenUnit {}
