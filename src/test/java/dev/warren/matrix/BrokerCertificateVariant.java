package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.broker.LocalConnections;
import dev.warren.handler.HandlerFixtures;
import dev.warren.testing.PrivateService;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that takes TLS connections only with a client certificate, on its management port too. */
class BrokerCertificateVariant {
    /** The common name of the tests' certificate, which serves as the client's too. */
    private static final String USER = "localhost";

    private final int port = WarrenServer.freePort();
    private final int managementPort = WarrenServer.freePort();

    @Test
    void aCertificateIsShownAndCanBeTheLogin(@TempDir Path folder) throws Exception {
        try (PrivateService node = new PrivateService("rabbitmq", folder, configuration());
                TestDatabase database = TestDatabase.create()) {
            node.start();
            try (TestBroker broker = node.newVirtualHost();
                    Scenario scenario = new Scenario("broker-certificate", broker, database)) {
                String noLogin = "amqps://localhost:" + port + "/" + broker.virtualHost();
                String login = broker.managementUri().getUserInfo() + "@";
                String withPassword = noLogin.replace("//", "//" + login);

                assertThat(problem(withPassword, true)).isEmpty();
                assertThat(problem(withPassword, false)).contains("cannot be reached");
                assertThat(problem(noLogin, true)).contains("ACCESS_REFUSED", "EXTERNAL");

                broker.manage("PUT", "users/" + USER, "{\"password_hash\": \"\", \"tags\": \"\"}");
                broker.permit(USER);
                scenario.server
                        .env("WARREN_BROKER_URI", noLogin)
                        .env("WARREN_BROKER_MANAGEMENT_URI", "https://" + login + "localhost:" + managementPort)
                        .env("WARREN_TLS_CA_FILE", TestCertificates.authority().toString())
                        .env(
                                "WARREN_BROKER_KEYSTORE",
                                TestCertificates.keyStore().toString())
                        .env("WARREN_BROKER_KEYSTORE_PASSWORD", TestCertificates.KEY_STORE_PASSWORD);
                scenario.run();

                assertThat(node.ctl("list_connections", "user", "auth_mechanism"))
                        .contains(USER + "\tEXTERNAL");
                assertThat(scenario.server.api().get("/api/doctor").expect(200).text())
                        .doesNotContain("cannot be reached");
                assertThat(scenario.server.console()).doesNotContain("management API");
            }
        }
    }

    private String[] configuration() {
        List<String> lines = new ArrayList<>(List.of(
                "listeners.ssl.1 = 127.0.0.1:" + port,
                "management.ssl.ip = 127.0.0.1",
                "management.ssl.port = " + managementPort,
                "auth_mechanisms.1 = PLAIN",
                "auth_mechanisms.2 = EXTERNAL",
                "ssl_cert_login_from = common_name"));
        for (String prefix : List.of("ssl_options.", "management.ssl.")) {
            lines.add(prefix + "certfile = " + TestCertificates.certificate());
            lines.add(prefix + "keyfile = " + TestCertificates.key());
            lines.add(prefix + "cacertfile = " + TestCertificates.authority());
            lines.add(prefix + "verify = verify_peer");
            lines.add(prefix + "fail_if_no_peer_cert = true");
        }
        return lines.toArray(String[]::new);
    }

    private static String problem(String uri, boolean withCertificate) {
        return LocalConnections.tryOnce(HandlerFixtures.settings(Map.of(
                "broker.uri",
                uri,
                "tls.ca-file",
                TestCertificates.authority().toString(),
                "broker.keystore",
                withCertificate ? TestCertificates.keyStore().toString() : "",
                "broker.keystore.password",
                withCertificate ? TestCertificates.KEY_STORE_PASSWORD : "")));
    }
}
