package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PackagingTest {
    @Test
    void theClassesWithTheHttpApiAreTheStockWar() {
        assertThat(Packaging.STOCK).isTrue();
    }
}
