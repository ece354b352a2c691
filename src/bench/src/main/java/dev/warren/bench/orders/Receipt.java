package dev.warren.bench.orders;

public record Receipt(long orderId) {}
