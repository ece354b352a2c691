package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.PROVIDER;
import static dev.warren.testing.Shared.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.warren.testing.Api;
import dev.warren.testing.OidcProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** The shared server has started while its provider was down. */
class SingleSignOnIT {
    private static final String ADMIN = "{\"groups\":[\"admin\"]}";
    private static final Api ANONYMOUS = API.as(null);

    @BeforeEach
    void startProvider() {
        PROVIDER.start();
    }

    @AfterAll
    static void stopProvider() {
        PROVIDER.close();
        assertThat(SERVER.log()).doesNotContain(OidcProvider.SECRET, "eyJ");
    }

    @Test
    void aPersonSignsOnInABrowserActsUnderTheirNameAndLogsOutAtTheProviderToo() {
        try (Browser browser = new Browser(API.base())) {
            browser.open("/console/queue?name=sign-on");
            browser.click("main", "Log in with single sign-on");
            browser.awaitText("body", "Sign in");
            String claims = "{\"groups\":[\"shop-staff\"],\"preferred_username\":\"ana\"}";
            browser.find("[name=username]").sendKeys("u-1", Keys.TAB, claims, Keys.ENTER);
            browser.awaitText(".who", "ana");

            browser.click("main", "Pause");
            browser.click("main", "Resume");
            browser.click(".who", "Log out");

            browser.awaitText("main.login", "You are logged out.");
            assertThat(PROVIDER.lastRequest("endsession").getUrl().queryParameterNames())
                    .contains("id_token_hint", "client_id");
            browser.open("/console/audit");
            browser.awaitText("main.login", "Password");
            assertThat(browser.loggedErrors()).isEmpty();
        }
        assertThat(DATABASE.column("select action from warren.audit where actor = 'ana' and queue = 'sign-on'"))
                .contains("pause");
    }

    @Test
    void groupsGiveTheirRolesOnTheirQueues() throws Exception {
        ConsoleUser staff = user(signOn("u-2", "{\"groups\":[\"other\",\"Shop-Staff\"]}"));
        staff.get("/console/queue?name=sign-on").expect(200);
        staff.get("/console/queue?name=console-bodies").expect(403);
        staff.get("/api/queues").expect(401);

        ConsoleUser viewer = user(signOn("u-3", "{\"groups\":\"viewer\"}"));
        viewer.get("/console/queue?name=console-bodies").expect(200);
        viewer.submit("/console/queue/pause?name=sign-on", "").expect(403);

        assertThat(PROVIDER.lastRequest("token").getHeaders().get("Authorization"))
                .isEqualTo(new Api("", "warren", OidcProvider.SECRET).authorization());
        assertThat(PROVIDER.lastRequest("token").getBody()).contains("code_verifier=");
    }

    @Test
    void groupsThatAreNotInTheIdTokenAreAskedFor() throws Exception {
        PROVIDER.answerOnce("userinfo", 200, "{\"sub\":\"u-4\",\"groups\":[\"viewer\"]}");
        signOn("u-4", "{}").expect(303);

        PROVIDER.answerOnce("userinfo", 200, "{\"sub\":\"someone else\",\"groups\":[\"viewer\"]}");
        assertRefused(signOn("u-4", "{}"), "named no groups");
    }

    @Test
    void aProviderThatFailsToTellTheGroupsIsAnOutage() throws Exception {
        PROVIDER.answerOnce("userinfo", 503, "{}");

        Api.Answer answer = signOn("u-4", "{}").expect(503);

        assertThat(answer.text()).contains("answered HTTP 503").doesNotContain("no role");
        assertThat(answer.cookies()).isEmpty();
    }

    @Test
    void aPersonWithHundredsOfGroupsGetsCookiesThatFit() throws Exception {
        String groups =
                IntStream.range(0, 300).mapToObj(i -> "\"group-" + i + "\",").collect(Collectors.joining());
        Api.Answer answer = signOn("u-5", "{\"groups\":[" + groups + "\"admin\"]}");

        assertThat(answer.cookies()).hasSizeLessThan(1_000);
        assertThat(user(answer).submit("/console/logout", "").expect(303).header("Location"))
                .startsWith(PROVIDER.issuer() + "/endsession?");
        user(answer).get("/console").expect(303);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            u-6        | {"groups":["<b>sales"]}                | signed on as u-6, but have no role in this console. Your groups are: &lt;b&gt;sales
            u-6        | {"groups":["publisher"]}               | have no role
            admin      | {}                                     | have no role
            team-admin | {}                                     | have no role
            u-6        | {"preferred_username":"shop-staff"}    | have no role
            u-6        | {"groups":["admin"],"aud":"other"}     | audience
            u-6        | {"groups":["admin"],"iss":"other"}     | issuer
            u-6        | {"groups":["admin"],"nonce":"other"}   | nonce
            u-6        | {"groups":["admin"],"iat":4000000000}  | issue time
            """)
    void someoneWithNoRoleOrAWrongTokenIsToldWhy(String user, String claims, String reason) throws Exception {
        assertRefused(signOn(user, claims), reason);
    }

    @Test
    void aTokenThatTheProvidersKeyDidNotSignIsRefused() throws Exception {
        PROVIDER.answerOnce(
                "jwks",
                200,
                new JWKSet(new RSAKeyGenerator(2048).keyID("company").generate()).toString());

        assertRefused(signOn("u-7", ADMIN), "Invalid signature");
    }

    @Test
    void aRefusalByTheProviderIsShownWithoutTheSecret() throws Exception {
        PROVIDER.answerOnce(
                "token", 401, "{\"error\":\"invalid_client\",\"error_description\":\"" + OidcProvider.SECRET + "\"}");
        assertRefused(signOn("u-7", ADMIN), "HTTP 401 invalid_client");

        Api.Answer begun = begin("");
        String back = PROVIDER.logIn(begun.header("Location"), "u-7", ADMIN).replace("code=", "error=access_denied&x=");
        assertRefused(ANONYMOUS.get(back, "Cookie", begun.cookies()), "refused the sign-on: access_denied");
    }

    @Test
    void anAnswerCountsOnlyInTheBrowserThatAskedAndLeadsOnlyIntoTheConsole() throws Exception {
        Api.Answer begun = begin("//localhost/elsewhere");
        String back = PROVIDER.logIn(begun.header("Location"), "u-8", ADMIN) + "&session_state=1";

        assertRefused(ANONYMOUS.get(back), "not the last one that this browser began");
        assertRefused(ANONYMOUS.get(back, "Cookie", begin("").cookies()), "not the last one");
        assertRefused(ANONYMOUS.get(back, "Cookie", "warren-sign-on=a.b.c.d"), "not the last one");
        assertThat(ANONYMOUS.get(back, "Cookie", begun.cookies()).expect(303).header("Location"))
                .isEqualTo("/console");
    }

    @Test
    void whileTheProviderIsDownLoginsHoldAndThePasswordWorks() throws Exception {
        ConsoleUser signedOn = user(signOn("u-9", ADMIN));
        PROVIDER.close();

        assertThat(ANONYMOUS.get("/console/login/sso").expect(503).text())
                .contains("cannot be reached", "type=\"password\"");
        ConsoleUser builtIn = ConsoleUser.loggedIn(API, "admin");
        assertThat(builtIn.submit("/console/logout", "").header("Location")).isEqualTo("/console/login");
        signedOn.get("/console/audit").expect(200);
        Api.Answer out = signedOn.submit("/console/logout", "").expect(303);
        assertThat(new ConsoleUser(ANONYMOUS, out.cookies()).read(out.header("Location")))
                .contains("logged out here, but not at the provider");
        signedOn.get("/console/audit").expect(303);
    }

    private static Api.Answer begin(String next) {
        return ANONYMOUS.get("/console/login/sso?next=" + Api.encode(next)).expect(303);
    }

    private static Api.Answer signOn(String user, String claims) throws Exception {
        Api.Answer begun = begin("");
        return ANONYMOUS.get(PROVIDER.logIn(begun.header("Location"), user, claims), "Cookie", begun.cookies());
    }

    private static ConsoleUser user(Api.Answer signedOn) {
        return new ConsoleUser(ANONYMOUS, signedOn.expect(303).cookies());
    }

    private static void assertRefused(Api.Answer answer, String reason) {
        assertThat(answer.expect(403).text()).contains(reason, "again=true").doesNotContain(OidcProvider.SECRET);
        assertThat(answer.cookies()).isEmpty();
    }
}
