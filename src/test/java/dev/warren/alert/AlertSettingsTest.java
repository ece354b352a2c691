package dev.warren.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.handler.email.EmailHandlers;
import dev.warren.handler.webhook.WebhookHandlers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "alerts.webhook=ftp://hunter2@localhost, warren.alerts.webhook is wrong",
        "alerts.secret=hunter2, warren.alerts.webhook is not set",
        "alerts.webhook=http://localhost alerts.secret=hunter2, warren.alerts.secret is wrong",
        "alerts.email=ops, warren.alerts.email is \"ops\"",
        "alerts.email=ops@example.com, warren.smtp.host is not set",
        "alerts.from=ops@example.com smtp.host=localhost, warren.alerts.email is not set",
        "alerts.outage=soon, warren.alerts.outage is \"soon\"",
        "alerts.webhook=http://localhost console.url=https://me:hunter2@localhost, warren.console.url is wrong"
    })
    void aWrongSettingIsNamedAndNoSecretIsShown(String given, String message) {
        assertThatThrownBy(() ->
                        new Alerts(settings(given), null, null, null, null, new WebhookHandlers(), new EmailHandlers()))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "console.url=HTTPS://Warren.example.com/, https://warren.example.com/console",
        "console.url=http://[::1]:8080/console/, http://[::1]:8080/console",
        "http.host=::1 http.port=81 https.port=-1, http://[::1]:81/console",
        "https.port=9443, https://127.0.0.1:9443/console"
    })
    void linksLeadToTheConsole(String given, String console) {
        assertThat(AlertSettings.console(settings(given))).isEqualTo(console);
    }

    static Settings settings(String given) {
        Map<String, String> values = new HashMap<>(Map.of("warren.broker.uri", "amqp://localhost"));
        for (String setting : given.split(" ", -1)) {
            String[] parts = setting.split("=", 2);
            values.put("warren." + parts[0], parts[1]);
        }
        return Settings.read(List.of(), values::get, Set.of());
    }
}
