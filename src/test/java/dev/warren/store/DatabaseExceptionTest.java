package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DatabaseExceptionTest {
    @Test
    void libertysCodesAreLeftOut() {
        assertThat(new DatabaseException(new SQLException("Refused. DSRA0010E: SQL State = 08001, Error Code = 0")))
                .hasMessage("Refused.");
    }
}
