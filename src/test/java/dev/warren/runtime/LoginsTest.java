package dev.warren.runtime;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.SettingException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsTest {
    @ParameterizedTest
    @ValueSource(strings = {"a${wlp.user.dir}", "x${", "{xor}Lz4sLCgwLTs=", " {hash}abc", "{}abc", "p\uFFFDss"})
    void aPasswordThatLibertyWouldChangeIsRefusedAndNotShown(String password) {
        assertThatThrownBy(() -> Logins.check(Map.of("WARREN_VIEWER_PASSWORD", password)::get))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith("WARREN_VIEWER_PASSWORD is wrong")
                .hasMessageNotContaining(password.strip());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\\b, c", "$a{b}", "pässword"})
    void othersPass(String password) {
        assertThatNoException().isThrownBy(() -> Logins.check(Map.of("WARREN_ADMIN_PASSWORD", password)::get));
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

        assertThatThrownBy(() -> Logins.check(variables::get)).hasMessageContaining("Liberty reads no token");
    }

    @ParameterizedTest
    @CsvSource({
        "https://issuer.example, '', WARREN_JWT_KEY is not set",
        "'', https://issuer.example/keys, WARREN_JWT_ISSUER is not set",
        "https://issuer.example, /no/such.pem, WARREN_JWT_KEY is wrong",
        "https://issuer.example, pom.xml, WARREN_JWT_KEY is wrong"
    })
    void halfOfTheTokenSettingsIsRefused(String issuer, String key, String error) {
        assertThatThrownBy(() -> Logins.check(Map.of("WARREN_JWT_ISSUER", issuer, "WARREN_JWT_KEY", key)::get))
                .hasMessageStartingWith(error);
    }
}
