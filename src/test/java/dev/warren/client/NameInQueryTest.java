package dev.warren.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameInQueryTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queues/a.b%20c/messages?id=x%2Fy     | queues/a.b%20c/messages?id=x%2Fy
            queues/;a+b&c$1                      | queues/-?name=;a%2Bb%26c$1
            queues/../pause                      | queues/-/pause?name=..
            exchanges/a%2Fb/messages?routingKey= | exchanges/-/messages?routingKey=&name=a%2Fb
            """)
    void aNameThatAPathMayNotKeepGoesInTheQuery(String given, String sent) {
        assertThat(RequestFilter.withNameInQuery(URI.create("http://warren/api/" + given)))
                .hasToString("http://warren/api/" + sent);
    }
}
