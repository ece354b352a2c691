package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OidcSettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"https://login.example.com/", " https://login.example.com:8443/realms/a%20b ", "http://[::1]:1"})
    void theIssuerIsKeptExactly(String issuer) {
        assertThat(read("issuer", issuer)).hasToString(issuer.strip());
    }

    @ParameterizedTest
    @CsvSource({
        "issuer, ''",
        "issuer, login.example.com",
        "issuer, http://login.example.com",
        "issuer, http://localhost.example.com",
        "issuer, https://me:hunter2@login.example.com",
        "issuer, https://login.example.com/.well-known/openid-configuration",
        "client-id, ''",
        "client-secret, ' '"
    })
    void aWrongOrMissingValueIsNamed(String key, String value) {
        assertThatThrownBy(() -> read(key, value))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(ConfigValues.variableName("warren.oidc." + key))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void scopesMayHaveSpacesOrCommasBetweenThem() {
        assertThat(read("scopes", "openid  profile, roles").scopes()).containsExactly("openid", "profile", "roles");
    }

    private static OidcSettings read(String key, String value) {
        Map<String, String> values = new HashMap<>(Map.of(
                "warren.broker.uri", "amqp://localhost",
                "warren.oidc.issuer", "https://login.example.com",
                "warren.oidc.client-id", "warren",
                "warren.oidc.client-secret", "hunter2"));
        values.put("warren.oidc." + key, value);
        return OidcSettings.read(Settings.read(List.of(), values::get, Set.of()))
                .orElseThrow();
    }
}
