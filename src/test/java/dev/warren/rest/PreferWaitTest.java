package dev.warren.rest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreferWaitTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wait=10                          | 10
            Wait = "7" ; note=1              | 7
            respond-async, wait=5, wait=9    | 5
            wait=61                          | 60
            wait=99999999999999999999999     | 60
            wait=soon                        | 0
            wait=-1                          | 0
            await=5                          | 0
            return=minimal                   | 0
            """)
    void reads(String header, int seconds) {
        assertThat(PreferWait.seconds(header)).isEqualTo(seconds);
    }
}
