package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets into the console, and what a login allows. */
class ConsoleLoginIT {
    private static final String PAUSE = "/console/queue/pause?name=console-bodies";

    @Test
    void anAnonymousUserIsLedToTheLoginAndNeverToTheBrowsersOwnDialog() {
        assertThat(API.as(null).get("/").expect(302).header("Location")).isEqualTo("/console");
        assertThat(API.as(null).get("/console/audit?user=a").expect(303).header("Location"))
                .isEqualTo("/console/login?next=%2Fconsole%2Faudit%3Fuser%3Da");
        API.get("/console").expect(303);

        Api.Answer wrong = ConsoleUser.logIn(API, "admin", "wrong", "").expect(403);
        assertThat(wrong.text()).contains("The user name or the password is wrong.");
        assertThat(wrong.headers().map()).doesNotContainKeys("www-authenticate", "set-cookie");
        assertThat(ConsoleUser.logIn(API, "publisher", Api.PASSWORD, "")
                        .expect(403)
                        .text())
                .contains("needs the role admin or viewer");
    }

    @Test
    void aBasicLoginThatTheBrowserRemembersLendsNoRole() {
        String cookie = ConsoleUser.logIn(API, "viewer", Api.PASSWORD, "", "Authorization", API.authorization())
                .expect(303)
                .header("Set-Cookie");

        new ConsoleUser(API, cookie.substring(0, cookie.indexOf(';')))
                .submit(PAUSE, "")
                .expect(403);
    }

    @Test
    void theCookieIsGuardedAndOpensOnlyTheConsole() {
        assertThat(ConsoleUser.logIn(API, " admin ", Api.PASSWORD, "").header("Set-Cookie"))
                .contains("; Path=/console", "; HttpOnly", "; SameSite=Lax")
                .doesNotContain("Secure");
        assertThat(ConsoleUser.logIn(API, "admin", Api.PASSWORD, "", "X-Forwarded-Proto", "https")
                        .header("Set-Cookie"))
                .contains("; Secure");
        ConsoleUser.loggedIn(API, "admin").get("/api/queues").expect(401);
    }

    @ParameterizedTest
    @CsvSource({
        "/console/queue?name=a%2Fb, /console/queue?name=a%2Fb",
        "//elsewhere.invalid/console, /console",
        "/console/../api/queues, /console"
    })
    void aLoginLeadsOnOnlyWithinTheConsole(String next, String expected) {
        assertThat(ConsoleUser.logIn(API, "viewer", Api.PASSWORD, next).header("Location"))
                .isEqualTo(expected);
    }

    @Test
    void aLogoutEndsEveryCopyOfThatCookieAndNoOtherLogin() {
        ConsoleUser leaving = ConsoleUser.loggedIn(API, "admin");
        ConsoleUser staying = ConsoleUser.loggedIn(API, "admin");
        String id = leaving.token();

        leaving.submit("/console/logout", "").expect(303);

        leaving.get("/console/audit").expect(303);
        staying.get("/console/audit").expect(200);
        assertThat(DATABASE.number("select count(*) from warren.ended_login where id::text = ?", id))
                .isOne();
    }

    @Test
    void aLogoutOnAnotherInstanceCountsAtOnce() {
        ConsoleUser admin = ConsoleUser.loggedIn(API, "admin");

        DATABASE.execute("insert into warren.ended_login values (?::uuid, now() + interval '1 hour')", admin.token());

        admin.get("/console/audit").expect(303);
    }

    @Test
    void aFormNeedsItsOwnLoginsTokenAndThisSitesOrigin() {
        ConsoleUser admin = ConsoleUser.loggedIn(API, "admin");

        admin.post("/console/queue/pause", "name=console-bodies").expect(403);
        admin.post(PAUSE, "csrf=" + ConsoleUser.loggedIn(API, "admin").token()).expect(403);
        admin.submit(PAUSE, "", "Sec-Fetch-Site", "same-site").expect(403);
        admin.submit(PAUSE, "", "Origin", "http://elsewhere.invalid").expect(403);
        admin.post("/console/logout", "csrf=").expect(403);
        admin.get(PAUSE).expect(404);
        ConsoleUser.logIn(API, "admin", Api.PASSWORD, "", "Sec-Fetch-Site", "cross-site")
                .expect(403);

        assertThat(API.queue("console-bodies").getString("state")).isEqualTo("running");
    }

    @Test
    void everyPageButTheLoginNeedsALoginAndRefusesAnUnknownParameter() {
        ConsoleUser admin = ConsoleUser.loggedIn(API, "admin");
        String token = "csrf=" + admin.token();
        assertThat(new ConsoleApplication().getClasses().stream().flatMap(type -> Stream.of(type.getMethods())))
                .filteredOn(method -> method.isAnnotationPresent(Path.class)
                        && !method.getAnnotation(Path.class).value().startsWith("login"))
                .hasSizeGreaterThan(20)
                .allSatisfy(method -> {
                    String path = "/console/"
                            + method.getAnnotation(Path.class).value().replaceAll("\\{.*}", "discard") + "?typo=1";
                    boolean get = method.isAnnotationPresent(GET.class);
                    (get ? API.get(path) : API.post(path, token)).expect(303);
                    assertThat((get ? admin.get(path) : admin.post(path, token))
                                    .expect(400)
                                    .text())
                            .contains("typo");
                });
    }

    @Test
    void aViewerWhoPostsTheFormsDirectlyChangesNothing() {
        API.publish("console-bodies", "for-viewer", "not JSON");
        String id = "?id=" + API.awaitDeadLetter("console-bodies", "for-viewer").getString("id");
        ConsoleUser viewer = ConsoleUser.loggedIn(API, "viewer");

        Stream.of(
                        Stream.of("pause", "resume", "retry-now", "send")
                                .map(to -> "/queue/" + to + "?name=console-bodies"),
                        Stream.of("replay", "edit", "upload", "discard", "restore")
                                .map(to -> "/dead-letter/" + to + id),
                        Stream.of("/replay", "/discard", "/restore").map(to -> to + "?queue=console-bodies&limit=1"),
                        Stream.of("/job/stop", "/job/undo", "/pending/cancel").map(to -> to + id))
                .flatMap(paths -> paths)
                .forEach(path -> assertThat(
                                viewer.submit("/console" + path, "").expect(403).text())
                        .contains("<p data-problem>" + PageContext.READ_ONLY));

        assertThat(API.message("console-bodies", "for-viewer").getString("state"))
                .isEqualTo("dead");
        assertThat(DATABASE.number("select count(*) from warren.audit where actor = 'viewer'"))
                .isZero();
    }
}
