package dev.warren.broker;

import jakarta.inject.Qualifier;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The connection that consumes and declares. */
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
@interface Consuming {}
