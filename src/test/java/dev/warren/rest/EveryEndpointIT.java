package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.warren.operations.Messages;
import dev.warren.operations.Overview;
import dev.warren.operations.PrefetchAdvice;
import dev.warren.operations.QueueStatus;
import dev.warren.store.AuditTable.AuditEntry;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.HeldPending.BlockedKey;
import dev.warren.store.HeldPending.PendingMessage;
import dev.warren.store.HeldStatus.Attempt;
import dev.warren.store.HeldStatus.MessageStatus;
import dev.warren.store.JobTable.BulkJob;
import dev.warren.store.QueueTable;
import dev.warren.testing.Api;
import dev.warren.testing.Shared;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every resource method, found by reflection so that a new one is covered too. */
class EveryEndpointIT {
    record Endpoint(String method, String path) {
        /** With a query that it refuses, so that nothing is changed. */
        Api.Answer probe(Api user) {
            return user.send(method, path.replaceAll("\\{\\w+}", "x") + "?typo=1", HttpRequest.BodyPublishers.noBody());
        }

        boolean forPublishers() {
            return path.matches("/api/(queues|exchanges)/[^/]+/(messages|requests|batches)")
                    && !method.equals("DELETE");
        }
    }

    static List<Endpoint> endpoints() {
        return new ClassFileImporter()
                .importPackages("dev.warren.rest").stream()
                        .filter(type -> type.isAnnotatedWith(Path.class))
                        .map(JavaClass::reflect)
                        .flatMap(type -> Stream.of(type.getMethods()))
                        .flatMap(EveryEndpointIT::endpoint)
                        .toList();
    }

    @ParameterizedTest
    @MethodSource("endpoints")
    void admitsItsRolesAloneAndRefusesAnUnknownParameter(Endpoint endpoint) {
        assertThat(endpoint.probe(API).problem(400, "invalid")).contains("typo");
        assertRole(endpoint, "viewer", endpoint.method().equals("GET"));
        assertRole(endpoint, "publisher", endpoint.forPublishers());
        Api.Answer anonymous = endpoint.probe(API.as(null));
        anonymous.problem(401, "unauthorized");
        assertThat(anonymous.header("WWW-Authenticate")).startsWith("Basic realm=\"Warren\"");
    }

    @Test
    void aWrongPasswordIsAProblemToo() {
        new Api(API.base(), "viewer", "wrong").get("/api/queues").problem(401, "unauthorized");
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(strings = {"1-1-1-1-1", "00000000-0000-0000-0000-000000000000"})
    void anIdThatNamesNothingIsNotFound(String id) {
        assertThat(endpoints())
                .filteredOn(endpoint -> endpoint.path().contains("{id}"))
                .isNotEmpty()
                .allSatisfy(endpoint -> API.send(
                                endpoint.method(),
                                endpoint.path().replace("{id}", id),
                                HttpRequest.BodyPublishers.noBody())
                        .problem(404, "not-found"));
    }

    @Test
    void theDescriptionHasExactlyTheseEndpointsAndTheirParameters() {
        JsonObject description = description();
        List<Endpoint> described = new ArrayList<>();
        description
                .getJsonObject("paths")
                .forEach((path, item) -> item.asJsonObject().forEach((method, operation) -> {
                    if (!method.equals("parameters")) {
                        Endpoint endpoint = new Endpoint(method.toUpperCase(Locale.ROOT), path);
                        described.add(endpoint);
                        assertThat(queryParameters(description, operation.asJsonObject()))
                                .as(endpoint.toString())
                                .containsExactlyInAnyOrderElementsOf(acceptedParameters(endpoint));
                    }
                }));
        assertThat(described).containsExactlyInAnyOrderElementsOf(endpoints());
        assertThat(Shared.SERVER.log()).as("the server's own validation").doesNotContain("CWWKO1650E", "CWWKO1651W");
    }

    @ParameterizedTest
    @MethodSource
    void theDescriptionHasTheMembersOf(Class<?> record, String schema) {
        assertThat(description()
                        .getValue("/components/schemas/" + schema + "/properties")
                        .asJsonObject())
                .containsOnlyKeys(Stream.of(record.getRecordComponents())
                        .map(java.lang.reflect.RecordComponent::getName)
                        .filter(name -> !name.equals("letter"))
                        .toList());
    }

    static Stream<Object[]> theDescriptionHasTheMembersOf() {
        return Stream.of(
                        QueueStatus.class,
                        PrefetchAdvice.class,
                        QueueTable.Series.class,
                        QueueTable.Point.class,
                        BlockedKey.class,
                        MessageStatus.class,
                        Attempt.class,
                        PendingMessage.class,
                        Messages.Cancellation.class,
                        DeadLetter.class,
                        DeadLetterDetails.class,
                        DeadLetterGroup.class,
                        BulkJob.class,
                        AuditEntry.class,
                        Overview.Status.class,
                        Overview.Dependency.class,
                        dev.warren.doctor.Report.class,
                        dev.warren.doctor.Report.Finding.class,
                        dev.warren.doctor.Report.Unchecked.class)
                .map(record -> new Object[] {record, record.getSimpleName()});
    }

    private static JsonObject description() {
        return API.as(null).get("/openapi?format=json").expect(200).json();
    }

    private static List<String> queryParameters(JsonObject description, JsonObject operation) {
        return operation.getOrDefault("parameters", JsonValue.EMPTY_JSON_ARRAY).asJsonArray().stream()
                .map(JsonValue::asJsonObject)
                .map(one -> one.containsKey("$ref")
                        ? description
                                .getValue(one.getString("$ref").substring(1))
                                .asJsonObject()
                        : one)
                .filter(one -> one.getString("in").equals("query"))
                .map(one -> one.getString("name"))
                .toList();
    }

    /** As the refusal of an unknown one lists them. */
    private static List<String> acceptedParameters(Endpoint endpoint) {
        Matcher known = Pattern.compile("There are: (.*)\\.")
                .matcher(endpoint.probe(API).problem(400, "invalid"));
        return known.find() ? List.of(known.group(1).split(", ", -1)) : List.of();
    }

    private static void assertRole(Endpoint endpoint, String user, boolean allowed) {
        endpoint.probe(API.as(user)).problem(allowed ? 400 : 403, allowed ? "invalid" : "forbidden");
    }

    private static Stream<Endpoint> endpoint(Method method) {
        return Stream.of(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .map(http -> new Endpoint(
                        http.value(), "/api/" + method.getAnnotation(Path.class).value()));
    }
}
