package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerVariablesTest {
    @ParameterizedTest
    @ValueSource(strings = {"a${wlp.user.dir}", "x${", "{xor}Lz4sLCgwLTs=", " {hash}abc", "{}abc", "p\uFFFDss"})
    void aPasswordThatLibertyWouldChangeIsRefusedAndNotShown(String password) {
        for (String owner : List.of("ADMIN", "VIEWER", "PUBLISHER", "DB", "HTTPS_KEYSTORE")) {
            String name = "WARREN_" + owner + "_PASSWORD";
            assertThatThrownBy(() -> ServerVariables.check(Map.of(name, password)::get))
                    .isInstanceOf(SettingException.class)
                    .hasMessageStartingWith(name + " is wrong")
                    .hasMessageNotContaining(password.strip());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "WARREN_HTTP_PORT, tcp://10.0.0.1:80",
        "WARREN_HTTPS_PORT, 94430",
        "WARREN_HTTPS_KEYSTORE, /no/such.p12",
        "WARREN_DB_URL, postgres://me:s3cret@host/db"
    })
    void aValueThatLibertyCannotUseIsRefused(String name, String value) {
        assertThatThrownBy(() -> ServerVariables.check(Map.of(name, value)::get))
                .hasMessageStartingWith(name + " is ")
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\\b, c", "$a{b}", "pässword"})
    void othersPass(String password) {
        assertThatNoException().isThrownBy(() -> ServerVariables.check(Map.of("WARREN_ADMIN_PASSWORD", password)::get));
    }

    @Test
    void tokensNeedAKeyStore() {
        Map<String, String> variables = Map.of(
                "WARREN_JWT_ISSUER",
                "issuer",
                "WARREN_JWT_KEY",
                "https://issuer.example/keys",
                "WARREN_HTTPS_KEYSTORE_PASSWORD",
                "");

        assertThatThrownBy(() -> ServerVariables.check(variables::get)).hasMessageContaining("Liberty reads no token");
    }

    @ParameterizedTest
    @CsvSource({
        "https://issuer.example, '', WARREN_JWT_KEY is not set",
        "'', https://issuer.example/keys, WARREN_JWT_ISSUER is not set",
        "https://issuer.example, /no/such.pem, WARREN_JWT_KEY is wrong",
        "https://issuer.example, pom.xml, WARREN_JWT_KEY is wrong"
    })
    void halfOfTheTokenSettingsIsRefused(String issuer, String key, String error) {
        assertThatThrownBy(() -> ServerVariables.check(Map.of("WARREN_JWT_ISSUER", issuer, "WARREN_JWT_KEY", key)::get))
                .hasMessageStartingWith(error);
    }
}
