package dev.warren.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.handler.Outcome;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertDestinationTest {
    private static final List<Alert> ALERTS =
            List.of(new Alert("broker", true, "Outage", "", "", Instant.EPOCH, Instant.EPOCH));

    @Test
    void anAlertThatTheWebhookRefusesForGoodHoldsUpNoLaterOne() {
        assertThat(webhookIsDone(Outcome.permanent("HTTP 400"))).isTrue();
        assertThat(webhookIsDone(Outcome.retry("HTTP 500"))).isFalse();
        assertThat(webhookIsDone(new Outcome.Outage("HTTP 401"))).isFalse();
    }

    @Test
    void aRefusedMailIsTriedAgain() {
        AlertDestination mail = AlertDestination.mail(message -> Outcome.permanent("550"), "ann@example.com", "");

        assertThat(mail.send().test(ALERTS)).isFalse();
    }

    private static boolean webhookIsDone(Outcome outcome) {
        return AlertDestination.webhook(message -> outcome, "").send().test(ALERTS);
    }
}
