package dev.warren.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What new and dev decide, in a copy of the checkout. Its Maven only records the call, and installs one source file. */
class LauncherTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo "$*" >> "$TMPDIR/builds"
            cd "$(dirname "$3")" && mkdir target && touch target/warren.war target/warren-lib.jar
            cp src/main/source "$TMPDIR/installed jar"
            echo "[INFO] Installing $PWD/target/warren-lib.jar to $TMPDIR/installed jar"
            """;

    /** Prints each variable that dev would set, with its value. */
    private static final String VARIABLES = """
            . src/dev/lib/command.sh && . src/dev/lib/server.sh && . src/dev/lib/project.sh
            PROJECT=$TMPDIR/app PRIVATE=' postgres' MAVEN_OPTIONS=(-B) WARREN_BROKER_URI=amqp://broker
            WARREN_DB_URL=jdbc:postgresql://host:15432/private WARREN_DB_USER=me WARREN_DB_PASSWORD=secret
            WARREN_HTTP_PORT=9081
            read_configuration
            point_at_services
            choose_application_port "$TMPDIR/port"
            [[ ${MAVEN_OPTIONS[*]} != *secret* ]]
            for option in "${MAVEN_OPTIONS[@]:1}"; do eval "echo ${option#-Dliberty.var.}"; done
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void copyCheckout() throws IOException {
        for (String path : List.of("warren", "pom.xml", ".mvn", "liberty", "src/dev", "src/it")) {
            ShopBuild.copy(Path.of(path), folder.resolve("check out").resolve(path));
        }
        write("check out/src/main/source", "first");
        assertThat(write("bin/mvn", MAVEN).toFile().setExecutable(true)).isTrue();
    }

    @Test
    void newWritesTheExampleUnderTheFoldersNameAndOverwritesNothing() throws IOException {
        run(0, "./warren new '../My Shop & Co'");

        Path project = folder.resolve("My Shop & Co");
        assertThat(project.resolve("pom.xml")).content().contains("<artifactId>my-shop-co</artifactId>");
        run(0, "diff -r -x pom.xml -x README.md -x target src/it '../My Shop & Co'");
        assertThat(run(1, "./warren new '../My Shop & Co'")).contains("is not empty");
        assertThat(run(1, "./warren dev ../bin")).contains("has no pom.xml");
        assertThat(run(1, "./warren dev '../My Shop & Co' --tset")).contains("Usage");
    }

    @Test
    void theLibraryIsInstalledAgainWhenItsSourcesOrTheInstalledFilesChange() throws IOException {
        run(0, "./warren install && ./warren install");
        assertThat(Files.readAllLines(folder.resolve("builds"))).hasSize(1);

        write("check out/src/main/source", "second");
        run(0, "./warren install");
        assertThat(folder.resolve("installed jar")).hasContent("second");

        write("installed jar", "another checkout's");
        run(0, "./warren install");
        assertThat(folder.resolve("installed jar")).hasContent("second");
    }

    @Test
    void devFindsTheVariablesOfAnExistingProject() throws IOException {
        write("app/target/liberty/server.xml", "<server/>");
        write("app/liberty/server.xml", """
                \uFEFF<server>\r
                  <!-- <properties.postgresql URL="${old.url}"/> -->\r
                  <variable name="shop.port" defaultValue="9081"/>\r
                  <httpEndpoint httpsPort="-1" httpPort = '${shop.port}'/>\r
                  <properties.postgresql serverName="${db.host}" portNumber="${env.DB_PORT}"\r
                      databaseName="${db.name}" user="${db.user}" password="${db.password}"/>\r
                </server>""");

        assertThat(run(0, VARIABLES).lines())
                .containsExactly(
                        "db.host=host",
                        "env.DB_PORT=15432",
                        "db.name=private",
                        "db.user=me",
                        "db.password=secret",
                        "warren.broker.uri=amqp://broker",
                        "shop.port=" + Files.readString(folder.resolve("port")).strip());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<properties.postgresql URL='jdbc:postgresql://production/shop' user='${u}' password='${p}'/>",
                "<properties.postgresql serverName='${host}' databaseName='${name}'/>",
                "<properties.postgresql URL='${one}'/><properties.postgresql URL='${other}'/>",
                ""
            })
    void devRefusesADataSourceThatItCannotPointAtItsDatabase(String dataSource) throws IOException {
        write("app/server.xml", "<server>" + dataSource + "</server>");

        assertThat(run(1, VARIABLES)).contains("cannot be pointed at a private database", "${warren.db.url}");
    }

    private Path write(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.writeString(folder.resolve(path), text);
    }

    private String run(int status, String script) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("bash", "-c", script)
                .directory(folder.resolve("check out").toFile())
                .redirectErrorStream(true);
        shell.environment().keySet().removeIf(name -> name.startsWith("WARREN_"));
        shell.environment().put("TMPDIR", folder.toString());
        shell.environment().merge("PATH", folder.resolve("bin").toString(), (path, first) -> first + ":" + path);
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isEqualTo(status);
        return output;
    }
}
