package dev.warren;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.warren.store.Database;
import dev.warren.store.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Which package may use which, and the rules that keep settlement in one place. */
class ArchitectureTest {
    private static final String ROOT = "dev.warren";

    /** What each package may use directly. It may also use all that those may. */
    private static final Map<String, List<String>> ARROWS = Map.ofEntries(
            Map.entry("", List.of()),
            Map.entry("binding", List.of("message")),
            Map.entry("client", List.of("binding")),
            Map.entry("config", List.of("")),
            Map.entry("message", List.of("config")),
            Map.entry("telemetry", List.of("message")),
            Map.entry("broker", List.of("telemetry")),
            Map.entry("store", List.of("message")),
            Map.entry("publish", List.of("binding", "broker", "store")),
            Map.entry("handler", List.of("binding")),
            Map.entry("handler.sql", List.of("handler")),
            Map.entry("handler.email", List.of("handler.webhook")),
            Map.entry("handler.webhook", List.of("handler")),
            Map.entry("reactive", List.of("handler")),
            Map.entry("consumer", List.of("publish", "handler", "doctor")),
            Map.entry("doctor", List.of("broker")),
            Map.entry("operations", List.of("publish", "doctor", "handler.email")),
            Map.entry("alert", List.of("broker", "store", "handler.email")),
            Map.entry("runtime", List.of("alert", "consumer", "operations", "reactive")),
            Map.entry("test", List.of("publish", "handler")),
            Map.entry("login", List.of("operations")),
            Map.entry("rest", List.of("login")),
            Map.entry("console", List.of("login")));

    private static final JavaClasses SOURCE = new ClassFileImporter()
            .importPath("target/classes")
            .that(DescribedPredicate.describe(
                    "are not generated",
                    type -> !type.getSimpleName().endsWith("Generated")
                            && type.getPackageName().startsWith(ROOT)));

    @Test
    void packagesUseOnlyThoseBelowThem() {
        for (String from : SOURCE.stream().map(ArchitectureTest::part).collect(Collectors.toSet())) {
            assertThat(ARROWS).containsKey(from);
            Set<String> allowed = reachable(from).collect(Collectors.toSet());
            noClasses()
                    .that(DescribedPredicate.describe(
                            "are in " + from, type -> part(type).equals(from)))
                    .should()
                    .dependOnClassesThat(DescribedPredicate.describe(
                            "are outside " + allowed,
                            type -> type.getPackageName().startsWith(ROOT) && !allowed.contains(part(type))))
                    .check(SOURCE);
        }
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(SOURCE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(one -> one.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void nothingPollsAndFewClassesSettle() {
        noClasses().should().callMethodWhere(named("basicGet")).check(SOURCE);
        noClasses()
                .that()
                .doNotHaveSimpleName("AckBuffer")
                .should()
                .callMethodWhere(named("basic(Ack|Nack|Reject)"))
                .check(SOURCE);
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(Acknowledger|DeadLetterConsumer|ExternalDeadLetters|ShardRouter)")
                .should()
                .callMethodWhere(named("settleMessage"))
                .check(SOURCE);
    }

    @Test
    void onlyTheStoreRunsStatements() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.warren.store")
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "runs SQL",
                        call -> (call.getTargetOwner().isEquivalentTo(Sql.class)
                                        || call.getTargetOwner().isEquivalentTo(Database.class))
                                && call.getName().matches("query|first|execute|batch")))
                .check(SOURCE);
    }

    /** ArchUnit sees no string constants, so this reads the source. Settings and the queue warren.dead are no tables. */
    @Test
    void onlyTheStoreNamesWarrensTables() throws IOException {
        Pattern table = Pattern.compile("(?i)\\b(from|into|update|join|table|select)\\s+warren\\.(?!dead\\b)");
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .filter(file -> table.matcher(withoutComments(file)).find()))
                    .isNotEmpty()
                    .allMatch(file -> file.getParent().endsWith("store"));
        }
    }

    /** {@code EndpointRules} checks every request, and knows nothing of these. */
    @Test
    void noResourceReliesOnTheContainersRoleAnnotations() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jakarta.annotation.security")
                .check(SOURCE);
    }

    private static String withoutComments(Path source) {
        return contentOf(source.toFile(), UTF_8).replaceAll("(?m)^\\s*(/?\\*|//).*", "");
    }

    private static DescribedPredicate<JavaMethodCall> named(String pattern) {
        return DescribedPredicate.describe(pattern, call -> call.getName().matches(pattern));
    }

    private static String part(JavaClass type) {
        return type.getPackageName().replaceFirst("^dev\\.warren\\.?", "");
    }

    private static Stream<String> reachable(String from) {
        return Stream.concat(Stream.of(from), ARROWS.get(from).stream().flatMap(ArchitectureTest::reachable));
    }
}
