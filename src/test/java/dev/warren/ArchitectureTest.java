package dev.warren;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
            Map.entry("topology", List.of("broker", "store")),
            Map.entry("handler", List.of("binding")),
            Map.entry("handler.sql", List.of("handler")),
            Map.entry("handler.email", List.of("handler")),
            Map.entry("handler.webhook", List.of("handler")),
            Map.entry("reactive", List.of("handler")),
            Map.entry("consumer", List.of("publish", "handler")),
            Map.entry("doctor", List.of("broker")),
            Map.entry("operations", List.of("publish", "doctor")),
            Map.entry("runtime", List.of("consumer", "operations", "reactive", "topology")),
            Map.entry("test", List.of("publish", "handler")),
            Map.entry("rest", List.of("operations")),
            Map.entry("console", List.of("operations")));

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
                .haveNameNotMatching(".*\\.(Acknowledger|DeadLetterConsumer|ShardRouter)")
                .should()
                .callMethodWhere(named("settleMessage"))
                .check(SOURCE);
    }

    @Test
    void everyResourceMethodNamesItsRoles() {
        methods()
                .that()
                .areMetaAnnotatedWith(HttpMethod.class)
                .and()
                .areDeclaredInClassesThat()
                .resideInAPackage("..rest")
                .should()
                .beAnnotatedWith(RolesAllowed.class)
                .orShould()
                .beDeclaredInClassesThat()
                .areAnnotatedWith(RolesAllowed.class)
                .check(SOURCE);
        classes()
                .that()
                .resideInAPackage("..rest")
                .should()
                .notBeAnnotatedWith(PermitAll.class)
                .check(SOURCE);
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
