package dev.warren.doctor;

import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.warren.config.Destinations;
import dev.warren.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the doctor reads, against a stand-in for brokers that are huge, silent or no brokers at all. */
class SnapshotReaderTest {
    private static final String NO_ITEMS = "{\"page_count\":0,\"items\":[]}";
    private static final List<ExpectedQueue> ORDERS = List.of(new ExpectedQueue("orders", true, Map.of()));
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, String> answers = new ConcurrentHashMap<>(Map.of(
            "overview",
            overview(0, "basic"),
            "whoami",
            "{\"tags\":[\"administrator\"]}",
            "nodes",
            "[]",
            "vhosts",
            "[]",
            "consumers",
            "[]",
            "queues",
            NO_ITEMS,
            "connections",
            NO_ITEMS,
            "channels",
            NO_ITEMS));
    private HttpServer server;

    @BeforeEach
    void listen() throws IOException {
        serve(HttpServer.create(LOOPBACK, 0));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void manyCallersShareOneReadingOfGetRequests() {
        Doctor doctor = new Doctor(settings());

        List<CompletableFuture<Report>> calls = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> doctor.examine(List.of(), Destinations.ALL), call -> new Thread(call).start()))
                .limit(8)
                .toList();

        assertThat(calls.stream().map(CompletableFuture::join).distinct())
                .singleElement()
                .satisfies(report -> assertThat(report.unchecked()).isEmpty());
        assertThat(requests).hasSize(answers.size()).allMatch(request -> request.startsWith("GET "));
    }

    @Test
    void aLimitedLoginGetsTheFindingsOfItsQueuesAndTheirShardsAlone() {
        String queue = "{\"name\":\"%s\",\"vhost\":\"%s\",\"arguments\":{\"x-max-priority\":9}}";
        String others = (queue.formatted("invoices", "/") + ",").repeat(RuleResult.MAX_FINDINGS);
        answers.put("nodes", "[{\"name\":\"node-1\",\"mem_alarm\":true}]");
        answers.put(
                "queues",
                "{\"page_count\":1,\"items\":[" + queue.formatted("orders", "elsewhere") + "," + others
                        + queue.formatted("warren.shard.orders.00", "/") + "]}");
        Doctor doctor = new Doctor(settings());

        Report limited = doctor.examine(List.of(), new Destinations(List.of("orders"), List.of()));

        assertThat(doctor.examine(List.of(), Destinations.ALL).toString()).contains("invoices", "node-1", "elsewhere");
        assertThat(limited.toString()).doesNotContain("invoices", "node-1", "elsewhere");
        assertThat(limited.findings())
                .extracting(Report.Finding::subject)
                .containsOnly("queue \"warren.shard.orders.00\" in vhost \"/\"");
        assertThat(Fixtures.unchecked(limited).get("auto-ack")).contains("all queues");
    }

    @Test
    void aCachedValueIsLoadedAgainWhenItIsOld() {
        AtomicInteger loads = new AtomicInteger();
        CachedValue<Integer> cached = new CachedValue<>(loads::incrementAndGet);

        eventually(() -> assertThat(cached.get(Duration.ofMillis(1))).isGreaterThan(1));
    }

    @Test
    void leavesNoThreadBehind() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        assertThat(new Doctor(settings()).examine(List.of(), Destinations.ALL).unchecked())
                .isEmpty();

        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
    }

    @Test
    void aHugeBrokerIsJudgedAsFarAsTheBudgetGoes() {
        answers.put("overview", overview(10_001, "basic"));
        answers.put(
                "queues",
                "{\"page_count\":80,\"total_count\":40000,\"items\":[{\"arguments\":{\"x-max-priority\":9}}]}");
        answers.put("channels", " ".repeat(ManagementReader.MAX_BYTES) + NO_ITEMS);

        Report report = new Doctor(settings()).examine(ORDERS, Destinations.ALL);

        assertThat(requests)
                .filteredOn(request -> request.contains("/queues?"))
                .hasSize(10)
                .allMatch(request -> request.contains("page_size=500&columns="));
        assertThat(requests).noneMatch(request -> request.contains("/consumers"));
        assertThat(Fixtures.findings(report, "too-many-priorities")).hasSize(10);
        assertThat(Fixtures.findings(report, "queue-arguments")).isEmpty();
        Map<String, String> unchecked = Fixtures.unchecked(report);
        assertThat(unchecked.get("too-many-priorities")).contains("of its 40,000 queues");
        assertThat(unchecked.get("queue-arguments")).contains("too large");
        assertThat(unchecked.get("auto-ack")).contains("10,001 consumers");
        assertThat(unchecked.get("no-confirms")).contains("/api/channels is more than");
    }

    @Test
    void withoutRatesAQuietBrokerIsNotTakenForAHealthyOne() {
        answers.put("overview", overview(0, "none"));

        assertThat(Fixtures.unchecked(new Doctor(settings()).examine(List.of(), Destinations.ALL)))
                .containsKeys("polling", "no-confirms", "hot-queue", "redelivery-loop", "unroutable-dropped")
                .doesNotContainKeys("auto-ack", "broker-alarm");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>Welcome</html>", "{}", "[]", "{\"rabbitmq_version\":"})
    void anotherServersAnswerLeavesNothingChecked(String answer) {
        answers.put("overview", answer);

        assertNothingIsChecked(settings(), "check the port and the path");
    }

    @Test
    void aRedirectIsNotFollowed() {
        answers.remove("overview");

        assertNothingIsChecked(settings(), "HTTP 302");
        assertThat(requests).noneMatch(request -> request.contains("whoami"));
    }

    @Test
    void withoutAnAddressNothingIsChecked() {
        assertNothingIsChecked(Fixtures.settings("", null), "WARREN_BROKER_MANAGEMENT_URI is not set");
    }

    @Test
    void anUnreachableApiLeavesNothingChecked() {
        Settings settings = settings();
        server.stop(0);

        assertNothingIsChecked(settings, "cannot be reached");
    }

    @Test
    void aSilentApiRunsIntoTheDeadline() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ManagementClient client =
                    new ManagementClient(Fixtures.settings("", "http://127.0.0.1:" + silent.getLocalPort()));

            assertThat(new ManagementReader(client, Duration.ofMillis(100))
                            .listOrGap("nodes")
                            .gaps())
                    .containsExactly("The management API did not answer /api/nodes in time.");
        }
    }

    @ParameterizedTest
    @CsvSource({"'', ''", "/, ''", "/api/, ''", "/rabbit, /rabbit", "/rabbit/api, /rabbit"})
    void oneRequestServesEveryQueuesStatistics(String typed, String prefix) {
        answers.put("queues/a b/c", """
                {"page_count":1,"items":[{"name":"new"},
                  {"name":"busy","messages_unacknowledged":2}]}""");
        ManagementApi api = new ManagementApi(Fixtures.settings("a%20b%2Fc", address("http") + typed));

        assertThat(api.unacked("busy")).contains(2L);
        assertThat(api.unacked("new")).isEmpty();
        assertThat(requests).singleElement().asString().startsWith("GET " + prefix + "/api/queues/a%20b%2Fc?");
    }

    @Test
    void httpsNeedsATrustedCertificateForThatHost(@TempDir Path directory) throws Exception {
        String authority = serveHttps(directory).toString();

        assertThat(new Doctor(Fixtures.settings("", address("https"), "warren.tls.ca-file", authority))
                        .examine(List.of(), Destinations.ALL)
                        .unchecked())
                .isEmpty();
        assertNothingIsChecked(Fixtures.settings("", address("https")), "certification path");
        assertNothingIsChecked(
                Fixtures.settings(
                        "", address("https").replace("127.0.0.1", "localhost"), "warren.tls.ca-file", authority),
                "localhost found");
    }

    private static void assertNothingIsChecked(Settings settings, String why) {
        Report report = new Doctor(settings).examine(ORDERS, Destinations.ALL);

        assertThat(report.findings()).isEmpty();
        assertThat(report.unchecked())
                .hasSize(Fixtures.RULES + 1)
                .allSatisfy(
                        unchecked -> assertThat(unchecked.why()).contains(why).doesNotContain("reader", "s3cret"));
        assertThat(new ManagementApi(settings).unacked("orders")).isEmpty();
    }

    private static String overview(int consumers, String ratesMode) {
        return """
                {"rabbitmq_version":"4.2.5","rates_mode":"%s","churn_rates":{},"object_totals":{"queues":0,"consumers":%d}}""".formatted(ratesMode, consumers);
    }

    private Settings settings() {
        return Fixtures.settings("", address("http"));
    }

    private String address(String scheme) {
        return scheme + "://reader:s3cret@127.0.0.1:" + server.getAddress().getPort();
    }

    /** Redirects what it has no answer for. */
    private void serve(HttpServer fresh) {
        server = fresh;
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
                String answer = answers.get(exchange.getRequestURI().getPath().replaceFirst(".*?/api/", ""));
                exchange.getResponseHeaders().add("Location", "/api/whoami");
                exchange.sendResponseHeaders(answer == null ? 302 : 200, 0);
                exchange.getResponseBody().write(Objects.toString(answer, "").getBytes(UTF_8));
            }
        });
        server.start();
    }

    /** Returns the PEM file of its self-signed certificate, which is for 127.0.0.1 alone. */
    private Path serveHttps(Path directory) throws Exception {
        String password = UUID.randomUUID().toString();
        Path file = directory.resolve("server.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "server",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        password)
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        HttpsServer secure = HttpsServer.create(LOOPBACK, 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(context));
        server.stop(0);
        serve(secure);
        return Files.writeString(
                directory.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("server").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
    }
}
