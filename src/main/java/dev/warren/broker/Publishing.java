package dev.warren.broker;

import jakarta.inject.Qualifier;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The connection that publishes. A resource alarm blocks it, which is why acks travel on the other one. */
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
@interface Publishing {}
