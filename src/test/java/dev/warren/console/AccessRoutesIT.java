package dev.warren.console;

import static dev.warren.console.Team.NONE;
import static dev.warren.console.Team.OTHER;
import static dev.warren.console.Team.OWN;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.rest.ApiApplication;
import dev.warren.testing.Api;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every route of the API and the console, for every role, on the login's own queue and on another. */
class AccessRoutesIT {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

    /** The neighbour is a viewer of the team's queue, and the admin of another. */
    private static final List<String> USERS = List.of("team-publisher", "team-viewer", "neighbour", "team-admin");

    private static final Map<String, ConsoleUser> LOGINS = new HashMap<>();
    private static final Map<String, String> TOKENS = new HashMap<>();
    private static final Map<String, String> OTHERS = new HashMap<>();

    /** A line of access-routes.txt. */
    record Request(String line) {
        Request with(UnaryOperator<String> values) {
            return new Request(PLACEHOLDER.matcher(line).replaceAll(name -> values.apply(name.group(1))));
        }

        boolean reads() {
            return line.startsWith("GET");
        }

        boolean inConsole() {
            return line.contains(" /console");
        }

        boolean hasName() {
            return line.contains("{queue}") || line.contains("{exchange}");
        }

        boolean forPublishers() {
            return line.matches("(GET|POST) /api/(queues|exchanges)/[^/]+/(messages|requests|batches).*");
        }

        /** Whether the user's roles allow it on some queue. */
        boolean admits(String user) {
            return user.equals("team-publisher") ? forPublishers() : reads() || !user.equals("team-viewer");
        }

        Api.Answer send(String user) {
            String[] parts = (line + " ").split(" ", 3);
            if (!inConsole()) {
                return API.as(user).send(parts[0], parts[1], BodyPublishers.ofString(parts[2]));
            }
            ConsoleUser login = LOGINS.get(user);
            if (parts[1].contains("/upload")) {
                String form =
                        "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"f\"\r\n\r\n1\r\n--b--\r\n";
                String address = parts[1] + "&csrf=" + TOKENS.get(user);
                return login.http()
                        .post(
                                address,
                                form,
                                "Cookie",
                                login.cookie(),
                                "Content-Type",
                                "multipart/form-data; boundary=b");
            }
            return reads() ? login.get(parts[1]) : login.post(parts[1], "csrf=" + TOKENS.get(user));
        }
    }

    @BeforeAll
    static void logInAndFillBothQueues() {
        for (String user : USERS.subList(1, USERS.size())) {
            LOGINS.put(user, ConsoleUser.loggedIn(API, user));
            TOKENS.put(user, LOGINS.get(user).token());
        }
        LOGINS.put(null, new ConsoleUser(API.as(null), "none=none"));
        for (Team team : List.of(OWN, OTHER)) {
            team.letter("same-in-both");
            team.schedule("exchanges/" + team.exchange(), "same-in-both");
        }
        Stream.of(
                        "queue",
                        "exchange",
                        "letter",
                        "group",
                        "discard",
                        "replay",
                        "scheduled",
                        "pending",
                        "pendingForExchange")
                .forEach(what -> OTHERS.put(what, OTHER.make(what)));
        // The replay has to end before the other team's state can stay as it is.
        until(() -> API.get("/api/replays/" + OTHERS.get("replay")).json().getInt("failedAgain") == 1);
    }

    static List<Request> requests() throws IOException {
        return Files.readAllLines(java.nio.file.Path.of("src/test/resources/access-routes.txt")).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(Request::new)
                .toList();
    }

    @Test
    void everyRouteHasARequest() throws IOException {
        List<String> lines = requests().stream().map(Request::line).toList();

        assertThat(Stream.of(new ApiApplication(), new ConsoleApplication()).flatMap(AccessRoutesIT::routes))
                .filteredOn(route -> !route.matches("\\w+ /console/(login|logout).*"))
                .hasSizeGreaterThan(50)
                .filteredOn(route -> lines.stream().noneMatch(line -> line.matches(route + "([? ].*)?")))
                .as("routes that access-routes.txt lacks")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("requests")
    void eachRoleReachesItsOwnQueueAlone(Request template) {
        Request own = template.with(OWN::make);
        Request other = template.with(OTHERS::get);
        Request missing = template.with(NONE::make);
        List<Object> before = othersState();

        assertThat(own.send(null).status()).isEqualTo(template.inConsole() ? 303 : 401);
        for (String user : template.inConsole() ? USERS.subList(1, USERS.size()) : USERS) {
            if (!other.equals(own)) {
                Api.Answer refusal = other.send(user).expect(template.admits(user) && !template.hasName() ? 404 : 403);
                assertThat(withoutNames(refusal)).as(user).isEqualTo(withoutNames(missing.send(user)));
            }
            Api.Answer answer = own.send(user);
            assertThat(answer.text()).as(user).doesNotContain(OTHER.word());
            if (!template.admits(user) || (user.equals("neighbour") && !template.reads())) {
                answer.expect(403);
            } else if (!(user.equals("neighbour") && own.line().matches("GET /console/(try|replay)\\?.*"))) {
                assertThat(answer.status()).as(user + ": " + answer.text()).isIn(200, 202, 204, 303, 409);
            }
        }

        assertThat(othersState()).isEqualTo(before);
        if (own.line().contains("/pause")) {
            API.post("/api/queues/" + OWN.queue() + "/resume", "").expect(200);
        }
    }

    private static List<Object> othersState() {
        return DATABASE.column("""
                select id || state || generation from warren.held where queue = ? or exchange = convert_to(?, 'UTF8')
                union all select action from warren.audit where queue = ? order by 1""", OTHER.queue(), OTHER.exchange(), OTHER.queue());
    }

    /** A refusal may repeat what was asked for. */
    private static String withoutNames(Api.Answer answer) {
        return answer.status()
                + answer.text()
                        .replaceAll(
                                "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|classified-\\p{XDigit}{8}|\\p{XDigit}{16}",
                                "")
                        .replaceAll(OTHER.word() + "|" + NONE.word(), "");
    }

    /** As patterns for a line's method and path. */
    private static Stream<String> routes(Application application) {
        String root =
                application.getClass().getAnnotation(ApplicationPath.class).value();
        return application.getClasses().stream()
                .flatMap(type -> Stream.of(type.getMethods()))
                .flatMap(method -> Stream.of(method.getAnnotations())
                        .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                        .filter(Objects::nonNull)
                        .map(http -> http.value() + " " + root + path(method)));
    }

    private static String path(Method method) {
        Path path = method.getAnnotation(Path.class);
        return path == null
                ? ""
                : "/" + path.value().replaceAll("\\{\\w+: ([^}]+)}", "($1)").replaceAll("\\{\\w+}", "[^/? ]+");
    }
}
