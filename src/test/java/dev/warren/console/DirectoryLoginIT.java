package dev.warren.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import dev.warren.testing.Api;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Tokens;
import dev.warren.testing.WarrenServer;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One server with the manual's LDAP file, bearer tokens, and a user of Warren's own. */
class DirectoryLoginIT {
    private static final String BASE = "dc=example,dc=com";
    private static final TestBroker BROKER = new TestBroker();
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final WarrenServer SERVER = new WarrenServer("directory", BROKER, DATABASE);
    private static final Tokens TOKENS = new Tokens();

    private static InMemoryDirectoryServer directory;

    @BeforeAll
    static void start() throws Exception {
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig(BASE);
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPConfig("ldap", InetAddress.getLoopbackAddress(), 0, null));
        config.addAdditionalBindCredentials("cn=warren," + BASE, "bind-password");
        directory = new InMemoryDirectoryServer(config);
        directory.add("dn: " + BASE, "objectClass: domain", "dc: example");
        addMember("ann", "Shop Team");
        addMember("bob", "admin");
        addMember("kim", "staff");
        directory.startListening();

        String manual = Files.readString(Path.of("docs/users.md"));
        int ldap = manual.indexOf("<server>", manual.indexOf("### LDAP"));
        String xml = manual.substring(ldap, manual.indexOf("```", ldap))
                .replace("ldap.example.com", "127.0.0.1")
                .replace("port=\"636\" sslEnabled=\"true\"", "port=\"" + directory.getListenPort() + "\"");
        SERVER.settings("""
                        warren.queue.orders.handler=none
                        warren.queue.invoices.handler=none
                        warren.access.kim.role=viewer
                        warren.access.kim.queues=invoices
                        warren.access.billing.role=viewer
                        warren.access.billing.queues=invoices
                        """)
                .env("WARREN_ACCESS_BILLING_PASSWORD", Api.PASSWORD)
                .env("WARREN_ACCESS_SHOP_NAME", "shop team")
                .env("WARREN_ACCESS_SHOP_ROLE", "admin")
                .env("WARREN_ACCESS_SHOP_QUEUES", "ord*")
                .env("WARREN_ADMIN_PASSWORD", null)
                .env("WARREN_VIEWER_PASSWORD", null)
                .env("WARREN_PUBLISHER_PASSWORD", null)
                .env("LDAP_PASSWORD", "bind-password")
                .env(
                        "WARREN_SERVER_XML",
                        Files.writeString(SERVER.directory().resolve("ldap.xml"), xml)
                                .toString())
                .env("WARREN_JWT_ISSUER", Tokens.ISSUER)
                .env("WARREN_JWT_KEY", TOKENS.publicKeyFile(SERVER.directory()).toString())
                .env("WARREN_HTTPS_KEYSTORE_PASSWORD", null)
                .start();
    }

    @AfterAll
    static void stop() {
        SERVER.close();
        directory.close();
        BROKER.close();
        DATABASE.close();
    }

    @Test
    void aDirectorysGroupsAndUsersGetTheirGrantsBesideWarrensOwnUsers() {
        assertThat(queues("ann")).containsExactly("orders");
        assertThat(queues("bob")).containsExactly("invoices", "orders");
        assertThat(queues("kim")).containsExactly("invoices");
        assertThat(queues("billing")).containsExactly("invoices");
        new Api(SERVER.api().base(), "ann", "wrong").get("/api/queues").problem(401, "unauthorized");
        assertThat(ConsoleUser.loggedIn(SERVER.api(), "ann").read("/console"))
                .contains("orders")
                .doesNotContain("invoices");
    }

    @Test
    void metricsAreForTheUnlimitedRolesAlone() {
        SERVER.api().as("bob").get("/metrics").expect(200);
        SERVER.api().as("ann").get("/metrics").expect(403);
    }

    @Test
    void aTokensGroupsAndSubjectGetTheirGrants() throws Exception {
        assertThat(queues(null, "Authorization", "Bearer " + TOKENS.sign(Tokens.claims("staff", "Shop Team"))))
                .containsExactly("orders");
        assertThat(queues(
                        null,
                        "Authorization",
                        "Bearer " + TOKENS.sign(Tokens.claims().add("sub", "kim"))))
                .containsExactly("invoices");

        Api nobody = SERVER.api().as(null);
        nobody.get("/api/queues", "Authorization", "Bearer " + TOKENS.sign(Tokens.claims("billing", "cn=shop team")))
                .expect(403);
        nobody.get("/api/queues", "Authorization", "Bearer " + new Tokens().sign(Tokens.claims("Shop Team")))
                .expect(401);
    }

    private static List<String> queues(String user, String... headers) {
        return SERVER.api().as(user).get("/api/queues", headers).expect(200).items().stream()
                .map(queue -> queue.getString("name"))
                .toList();
    }

    private static void addMember(String user, String group) throws Exception {
        String name = "uid=" + user + "," + BASE;
        directory.add(
                "dn: " + name,
                "objectClass: inetOrgPerson",
                "uid: " + user,
                "cn: " + user,
                "sn: " + user,
                "userPassword: " + Api.PASSWORD);
        directory.add("dn: cn=" + group + "," + BASE, "objectClass: groupOfNames", "cn: " + group, "member: " + name);
    }
}
