package dev.warren.handler.email;

import static dev.warren.handler.HandlerFixtures.assertOutage;
import static dev.warren.handler.HandlerFixtures.assertPermanent;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.handler.HandlerFixtures;
import dev.warren.handler.Outcome;
import dev.warren.testing.Proxy;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestCertificates;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(50)
class EmailHandlerTest {
    private static final String SENDER = "shop@example.com";
    private static final String ANN = "ann@example.com";
    private static final String BOB = "bob@example.com";
    private static final String CAT = "cat@example.com";
    private static final String TO_ANN = "{\"to\": \"ann@example.com\", \"text\": \"Hello\"}";
    private static final String TO_ALL = """
            {"to": "ann@example.com", "cc": "bob@example.com", "bcc": "cat@example.com", "text": "Hello"}""";

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

    @AutoClose
    private final SmtpServer server = new SmtpServer();

    private final EmailHandler handler = handler(server.port(), Map.of());

    @Test
    void eachRecipientHasItsOwnResultThroughRetryAndReplay() throws Exception {
        server.reply(BOB, "550 5.1.1 No such user");
        server.reply(CAT, "451 4.3.0 Try later");

        Outcome.Failed first = assertRetried(handler.handle(HandlerFixtures.of(TO_ALL)), CAT + " (451", BOB + " (550");
        Outcome.Failed second = assertPermanent(again(TO_ALL, first), BOB + " (550 5.1.1 No such user)");
        assertThat(second.error()).doesNotContain(ANN, CAT);
        assertThat(server.asked()).containsExactly(ANN, BOB, CAT, CAT);

        assertThat(again(TO_ALL, second)).isEqualTo(Outcome.HANDLED);
        assertThat(server.received())
                .extracting(SmtpServer.Received::recipients)
                .containsExactly(List.of(ANN), List.of(CAT), List.of(BOB));
        assertThat(server.received())
                .extracting(mail -> mail.parsed().getMessageID())
                .containsOnly(server.received().get(0).parsed().getMessageID());
        assertThat(server.received()).noneMatch(mail -> new String(mail.bytes(), UTF_8).contains(CAT));
    }

    @Test
    void anEditedReplayGoesOnlyToWhoIsNew() throws Exception {
        server.reply(BOB, "552 5.2.2 Mailbox over quota");
        Outcome.Failed dead = assertPermanent(handler.handle(HandlerFixtures.of(TO_ALL)), BOB);

        assertThat(again(TO_ANN, dead)).isEqualTo(Outcome.HANDLED);
        assertThat(again(TO_ALL.replace("bob@", "rob@").replace("ann@", "Ann@"), dead))
                .isEqualTo(Outcome.HANDLED);

        assertThat(server.asked()).containsExactly(ANN, BOB, CAT, "rob@example.com");
    }

    @ParameterizedTest
    @ValueSource(strings = {ANN, SmtpServer.CONTENT})
    void aReplyCountsAtEveryStage(String stage) throws Exception {
        server.reply(
                stage,
                "451 Later",
                "554 Never",
                "421 Closing",
                "550 5.4.5 Daily user sending quota exceeded",
                "454 Throttling failure: Daily message quota exceeded",
                "530 5.7.0 Authentication required");

        assertRetried(handler.handle(HandlerFixtures.of(TO_ANN)), "451 Later");
        assertPermanent(handler.handle(HandlerFixtures.of(TO_ANN)), ANN, "554 Never");
        for (String code : List.of("421", "550", "454", "530")) {
            assertOutage(handler.handle(HandlerFixtures.of(TO_ANN)), "takes no mail: " + code);
        }
        assertThat(server.received()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop@example.com | 550 Go away                                         | true
            shop@example.com | 451 Later                                           | false
            ann@example.com  | 554 5.7.1 <ann@example.com>: Relay access denied    | true
            ann@example.com  | 454 4.7.1 <ann@example.com>: Relay access denied    | false
            content          | 550 The from address is not a verified one          | true
            content          | 550 5.4.5 Daily user sending quota exceeded         | false
            """)
    void aRefusalOfTheSenderIsAnOutageUnlessOtherMailsSucceed(String stage, String reply, boolean permanent)
            throws Exception {
        server.reply(stage, reply);

        Outcome.Failed otherwise =
                assertOutage(handler.handle(HandlerFixtures.of(TO_ANN)), reply).ifOthersSucceed();

        assertThat(otherwise.permanent()).isEqualTo(permanent);
        assertThat(otherwise.error()).contains(ANN, reply);
        assertThat(again(TO_ANN, otherwise)).isEqualTo(Outcome.HANDLED);
    }

    @Test
    void aProbeReportsARefusedSender() {
        server.reply(SENDER, "550 Go away");

        assertOutage(handler.probe().orElseThrow(), "550 Go away");
        assertThat(handler.probe()).isEmpty();
    }

    @Test
    void aDeniedRelayIsTheRecipientsFailureWhenAnotherIsServed() throws Exception {
        server.reply(BOB, "554 5.7.1 Relay access denied");

        assertPermanent(handler.handle(HandlerFixtures.of(TO_ALL)), BOB);
        assertThat(server.received())
                .extracting(SmtpServer.Received::recipients)
                .containsExactly(List.of(ANN, CAT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "552 5.5.3 No more",
                "452 4.5.3 Error: too many recipients",
                "452 Requested action not taken",
                "552 Enough",
                "550 Too many recipients",
                "451 4.7.1 Recipient limit reached",
                "421 Too many recipients"
            })
    void recipientsPastTheServersLimitAreServedInTheSameAttempt(String reply) throws Exception {
        server.limitRecipients(50, reply);

        assertThat(handler.handle(HandlerFixtures.of(toMany(120)))).isEqualTo(Outcome.HANDLED);

        assertThat(served()).containsExactlyElementsOf(addresses(120));
    }

    @Test
    void aLimitThatIsNamedOnlyAfterTheContentSplitsTheMail() throws Exception {
        server.reply(SmtpServer.CONTENT, "554 Transaction failed: Recipient count exceeds 5.");

        assertThat(handler.handle(HandlerFixtures.of(toMany(9)))).isEqualTo(Outcome.HANDLED);

        assertThat(served()).containsExactlyElementsOf(addresses(9));
        assertThat(server.received()).allMatch(mail -> mail.recipients().size() <= 5);
    }

    @Test
    void aServerThatTakesNoRecipientAtAllDefersTheMail() throws Exception {
        server.limitRecipients(0, "552 5.5.3 Too many recipients");

        assertRetried(handler.handle(HandlerFixtures.of(TO_ALL)), ANN, BOB, CAT);
    }

    @Test
    void aFailureBetweenTransactionsKeepsWhoWasServed() throws Exception {
        server.limitRecipients(2, "452 Too many recipients");
        server.reply(SENDER, "250 Ok", "550 Go away");

        Outcome.Failed first = assertRetried(handler.handle(HandlerFixtures.of(toMany(5))), "550 Go away");

        assertThat(again(toMany(5), first)).isEqualTo(Outcome.HANDLED);
        assertThat(served()).containsExactlyElementsOf(addresses(5));
    }

    @Test
    void aServerThatDisconnectsAfterRefusalsStillServesTheRest() throws Exception {
        server.reply(ANN, "550 5.1.1 No such user");
        server.reply(BOB, "421 4.7.0 Error: too many errors");

        assertPermanent(handler.handle(HandlerFixtures.of(TO_ALL)), ANN);
        assertThat(served()).containsExactly(BOB, CAT);
    }

    @Test
    void aStalledMailHoldsUpNoOtherAndEndsOnAnInterrupt() throws Exception {
        server.reply(BOB, SmtpServer.STALL);
        FutureTask<Outcome> stalled = new FutureTask<>(() -> handler.handle(HandlerFixtures.of(TO_ALL)));
        Thread worker = new Thread(stalled);
        worker.start();
        until(() -> server.asked().contains(BOB));

        assertThat(handler.handle(HandlerFixtures.of(TO_ANN))).isEqualTo(Outcome.HANDLED);

        worker.interrupt();
        assertRetried(stalled.get(), "before it had the mail");
    }

    @Test
    void aHostWithAnUnderscoreIsTakenOnlyWithoutTls() {
        assertThat(SmtpSettings.read(
                        HandlerFixtures.settings(Map.of("smtp.host", "shop_mail", "smtp.tls", "none")), scheduler))
                .hasToString("shop_mail:25");
        assertThatThrownBy(
                        () -> SmtpSettings.read(HandlerFixtures.settings(Map.of("smtp.host", "shop_mail")), scheduler))
                .hasMessageContainingAll("underscore", "warren.smtp.tls");
    }

    @Test
    void refusedContentServesNobody() throws Exception {
        server.reply(BOB, "550 No such user");
        server.reply(SmtpServer.CONTENT, "451 Later");

        assertPermanent(again(TO_ALL, assertRetried(handler.handle(HandlerFixtures.of(TO_ALL)), ANN, CAT)), BOB);

        assertThat(server.received())
                .extracting(SmtpServer.Received::recipients)
                .containsExactly(List.of(ANN, CAT));
    }

    @Test
    void closingAmongTheRecipientsIsAnOutage() throws Exception {
        server.reply(BOB, "421 Closing");

        assertOutage(handler.handle(HandlerFixtures.of(TO_ALL)), "421 Closing");
    }

    @Test
    void aQuotaThatEndsHalfWayKeepsWhoWasServed() throws Exception {
        server.reply(CAT, "550 5.4.5 Daily user sending quota exceeded");

        assertThat(again(TO_ALL, assertRetried(handler.handle(HandlerFixtures.of(TO_ALL)), CAT)))
                .isEqualTo(Outcome.HANDLED);
        assertThat(server.asked()).containsExactly(ANN, BOB, CAT, CAT);
    }

    @Test
    void aFailureOfOneMailIsNoOutage() throws Exception {
        server.reply(
                ANN,
                "550 <sendingquota@example.com> is unknown",
                "452 4.2.2 Mailbox quota exceeded",
                SmtpServer.DISCONNECT);
        server.reply(SmtpServer.CONTENT, SmtpServer.DISCONNECT);

        assertPermanent(handler.handle(HandlerFixtures.of(TO_ANN)), "is unknown");
        assertRetried(handler.handle(HandlerFixtures.of(TO_ANN)), "Mailbox quota");
        assertRetried(handler.handle(HandlerFixtures.of(TO_ANN)), "before it had the mail");
        assertRetried(handler.handle(HandlerFixtures.of(TO_ANN)), "may have taken the mail");
    }

    @Test
    void anUnreadableMailIsNotSent() throws Exception {
        assertPermanent(handler.handle(HandlerFixtures.of("{")), "not JSON");
        assertPermanent(
                handler.handle(HandlerFixtures.of(TO_ALL.replace("bob", "иван"))), "иван@example.com", "not ASCII");
        assertThat(server.asked()).isEmpty();
    }

    @Test
    void aConnectionIsUsedAgainUntilTheServerClosesIt() throws Exception {
        server.reply(SENDER, "250 Ok", "250 Ok", "421 Too many mails on this connection");

        for (int i = 0; i < 4; i++) {
            assertThat(handler.handle(HandlerFixtures.of("id-" + i, TO_ANN, null)))
                    .isEqualTo(Outcome.HANDLED);
        }

        assertThat(server.connections()).isEqualTo(2);
        assertThat(server.received())
                .extracting(mail -> mail.parsed().getMessageID())
                .hasSize(4)
                .doesNotHaveDuplicates();
    }

    @Test
    void aStoppedServerIsAnOutageUntilAProbeSucceeds() throws Exception {
        handler.handle(HandlerFixtures.of(TO_ANN));
        server.stop();

        assertOutage(handler.handle(HandlerFixtures.of(TO_ANN)), "Connection refused");
        assertThat(handler.probe()).isPresent();

        server.reply(SENDER, "421 Not yet");
        server.start();
        assertOutage(handler.probe().orElseThrow(), "421 Not yet");
        assertThat(handler.probe()).isEmpty();
        assertThat(server.received()).hasSize(1);
    }

    @Test
    void silenceIsAnOutageAndClosingLeavesNoConnection() throws Exception {
        try (Proxy proxy = new Proxy(server.port())) {
            EmailHandler proxied = handler(proxy.port(), Map.of());
            proxied.handle(HandlerFixtures.of(TO_ANN));
            assertThat(proxy.openConnections()).isPositive();
            proxied.close();
            until(() -> proxy.openConnections() == 0);

            proxied.handle(HandlerFixtures.of(TO_ANN));
            proxy.silence();
            assertOutage(proxied.handle(HandlerFixtures.within(Duration.ofMillis(600), TO_ANN)), "no answer in time");
        }
    }

    @Test
    void aStalledMailEndsAtTheDeadline() throws Exception {
        handler.handle(HandlerFixtures.of(TO_ANN));
        server.reply(SmtpServer.CONTENT, SmtpServer.STALL);

        assertRetried(handler.handle(HandlerFixtures.within(Duration.ofSeconds(1), TO_ANN)), "no answer in time");
    }

    @ParameterizedTest
    @ValueSource(strings = {"starttls", "implicit"})
    void tlsNeedsATrustedCertificateForTheHostNameAndThenALogin(String tls) throws Exception {
        Map<String, String> right = Map.of(
                "smtp.tls",
                tls,
                "smtp.user",
                "me@example.com",
                "smtp.password",
                "hush %41:я",
                "tls.ca-file",
                TestCertificates.authority().toString());
        try (SmtpServer secure = new SmtpServer(tls, "me@example.com", "hush %41:я")) {
            assertOutage(sendWith(secure, right, "tls.ca-file", ""), "certification path");
            assertOutage(sendWith(secure, right, "smtp.host", "127.0.0.1"), "127.0.0.1 found");
            assertOutage(sendWith(secure, right, "smtp.password", "wrong"), "login was refused: 535");
            assertThat(secure.received()).isEmpty();

            assertThat(sendWith(secure, right, "smtp.host", "localhost")).isEqualTo(Outcome.HANDLED);
            assertThat(secure.receivedBy(ANN)).hasSize(1);

            Map<String, String> wrongPassword = new HashMap<>(right);
            wrongPassword.put("smtp.password", "wrong");
            EmailHandler idle = handler(secure.port(), wrongPassword);
            assertThat(idle.checkWhileIdle())
                    .as("the idle check does not log in")
                    .isEmpty();
            secure.stop();
            assertThat(idle.checkWhileIdle().orElseThrow().cause()).contains("takes no mail");
            secure.start();
        }
    }

    @Test
    void byDefaultNothingIsSentInTheClear() throws Exception {
        assertOutage(sendWith(server, Map.of(), "smtp.tls", ""), "STARTTLS is required");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue.q.from | ''                           | warren.queue.q.from is not set
            queue.q.from | Shop                         | warren.queue.q.from is "Shop"
            queue.q.from | a@example.com, b@example.com | one address
            smtp.host    | ''                           | WARREN_SMTP_HOST
            smtp.host    | localhost:25                 | with no port
            smtp.tls     | ssl                          | starttls, implicit, none
            smtp.user    | me                           | warren.smtp.password is not set
            """)
    void aWrongSettingIsNamed(String key, String value, String error) {
        assertThatThrownBy(() -> handler(server.port(), Map.of(key, value)))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(error);
    }

    private static List<String> addresses(int count) {
        return IntStream.range(0, count).mapToObj(i -> "r" + i + "@example.com").toList();
    }

    private static String toMany(int count) {
        return TO_ANN.replace(ANN, String.join(",", addresses(count)));
    }

    private List<String> served() {
        return server.received().stream()
                .flatMap(mail -> mail.recipients().stream())
                .toList();
    }

    private Outcome again(String body, Outcome.Failed earlier) throws Exception {
        return handler.handle(HandlerFixtures.of("id-1", body, earlier.progress()));
    }

    private Outcome sendWith(SmtpServer target, Map<String, String> keys, String key, String value) throws Exception {
        Map<String, String> changed = new HashMap<>(keys);
        changed.put(key, value);
        return handler(target.port(), changed).handle(HandlerFixtures.of(TO_ANN));
    }

    private EmailHandler handler(int port, Map<String, String> more) {
        Map<String, String> keys = new HashMap<>(Map.of(
                "queue.q.from",
                "Shop <" + SENDER + ">",
                "smtp.host",
                "localhost",
                "smtp.port",
                Integer.toString(port),
                "smtp.tls",
                "none"));
        keys.putAll(more);
        Settings settings = HandlerFixtures.settings(keys);
        return new EmailHandler(settings.queues().get(0), SmtpSettings.read(settings, scheduler), scheduler);
    }
}
