package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Tokens;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins on the stock server, where the viewer has no password and the publisher an awkward one. */
abstract class UserCases {
    private static final String PUBLISH = "/api/queues/remote/messages?id=x";

    private final Api nobody = servers.stock.api().as(null);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "viewer",
                "null",
                "${warren.viewer.password}",
                "${env.WARREN_VIEWER_PASSWORD}",
                Api.PASSWORD
            })
    void aUserWithoutAPasswordCannotLogIn(String password) {
        Api viewer = new Api(nobody.base(), "viewer", password);

        viewer.get("/api/queues").expect(401);
        viewer.get("/metrics").expect(401);
    }

    @Test
    void startUpIsQuietAboutThatUserAndTheFeaturesThatAreMissing() {
        String log = servers.stock.log();

        assertThat(log.substring(0, log.indexOf("CWWKF0011I")).lines())
                .filteredOn(line -> !line.contains("WARREN_BROKER_MANAGEMENT_URI is not set"))
                .noneMatch(line -> line.matches("\\[.*?] \\w{8} \\S+ +[EW] .*") || line.contains("WELD-000119"));
    }

    @Test
    void aPasswordMayHaveBackslashesCommasAndSpaces() {
        new Api(nobody.base(), "publisher", Servers.AWKWARD_PASSWORD)
                .get(PUBLISH)
                .expect(200);
        new Api(nobody.base(), "publisher", "a\\b").get(PUBLISH).expect(401);
    }

    @ParameterizedTest
    @CsvSource({"admin, 200, 202", "viewer, 200, 403", "publisher, 403, 202", "staff, 403, 403"})
    void aTokensGroupsAreItsRoles(String group, int read, int publish) throws GeneralSecurityException {
        String bearer = "Bearer " + servers.tokens.sign(Tokens.claims(group));

        nobody.get("/api/queues", "Authorization", bearer).expect(read);
        nobody.post("/api/queues/payload/messages", "fine", "Authorization", bearer)
                .expect(publish);
        nobody.get("/metrics", "Authorization", bearer).expect(403); // it has a list of its own, in server.xml
    }

    @Test
    void aTokensSubjectIsWhoTheAuditNames() throws GeneralSecurityException {
        String bearer = "Bearer " + servers.tokens.sign(Tokens.claims("admin"));

        nobody.post("/api/queues/payments/pause", "", "Authorization", bearer).expect(200);
        nobody.post("/api/queues/payments/resume", "", "Authorization", bearer).expect(200);

        assertThat(servers.stock.api().get("/api/audit").items().get(0).getString("user"))
                .isEqualTo("ada");
    }

    @Test
    void aTokenThatIsNotExactlyRightIsRefused() throws GeneralSecurityException {
        long past = Instant.now().getEpochSecond() - 120;
        List<String> tokens = List.of(
                new Tokens().sign(Tokens.claims("admin")),
                Tokens.unsigned(Tokens.claims("admin")),
                servers.tokens.sign(Tokens.claims("admin").add("iss", "https://other.example/")),
                servers.tokens.sign(Tokens.claims("admin").add("aud", "another-service")),
                servers.tokens.sign(Tokens.claims("admin").remove("aud")),
                servers.tokens.sign(Tokens.claims("admin").add("iat", past - 60).add("exp", past)),
                "not-a-token");

        assertThat(tokens)
                .extracting(token -> nobody.get("/api/queues", "Authorization", "Bearer " + token)
                        .status())
                .containsOnly(401);
        assertThat(servers.stock.log()).doesNotContain(tokens.subList(0, 6));
    }

    @Test
    void basicStillWorksBesideTokens() {
        servers.stock.api().get("/api/queues").expect(200);
        servers.stock.api().get("/metrics").expect(200);
        assertThat(nobody.get("/api/queues").expect(401).header("WWW-Authenticate"))
                .startsWith("Basic");
    }
}
