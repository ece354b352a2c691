package dev.warren.operations;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param total of the whole list
 * @param next the cursor of the following page; null on the last
 */
public record Page<T>(List<T> items, long total, @Nullable String next) {}
