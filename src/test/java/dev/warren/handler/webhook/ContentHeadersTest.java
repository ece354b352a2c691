package dev.warren.handler.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ContentHeadersTest {
    @Property(seed = "1", tries = 1000)
    void anyPropertiesBecomeWellFormedHeaders(
            @ForAll("texts") String type, @ForAll("texts") String encoding, @ForAll byte[] body) {
        assertThat(ContentHeaders.of(type, encoding, body))
                .containsKey("Content-Type")
                .allSatisfy((name, value) -> assertThat(value).matches("[!-~][ -~]*"));
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "application/x-www-form-urlencoded",
                        "a/b",
                        "gzip",
                        "br",
                        "UTF-16",
                        ",",
                        "\r\n",
                        "\u2028",
                        "я",
                        "\"",
                        "-")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }
}
