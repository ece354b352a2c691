package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.handler.HandlerFixtures;
import dev.warren.testing.TestCertificates;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings. {@code matrix.BrokerCertificateVariant} shows the certificate to a broker. */
class BrokerCertificateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amqps://a          | server.p12  | s3cret    | warren.broker.keystore.password is wrong
            amqps://a          | server.p12  | ''        | warren.broker.keystore.password is wrong
            amqps://a          | server.crt  | s3cret    | PKCS #12
            amqps://a          | missing.p12 | s3cret    | missing.p12
            amqps://a,amqp://b | server.p12  | for-tests | must be amqps://
            """)
    void aWrongSettingIsNamed(String uri, String file, String password, String error) {
        assertRefused(uri, TestCertificates.keyStore().resolveSibling(file).toString(), password, error);
    }

    @Test
    void aPasswordAloneIsRefused() {
        assertRefused("amqps://a", "", "s3cret", "warren.broker.keystore is not set");
    }

    @Test
    void aTrustStoreIsRefused(@TempDir Path folder) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setCertificateEntry(
                "ca",
                Trust.read(TestCertificates.authority().toString())
                        .orElseThrow()
                        .get(0));
        try (OutputStream out = Files.newOutputStream(folder.resolve("trust.p12"))) {
            store.store(out, "s3cret".toCharArray());
        }

        assertRefused("amqps://a", folder.resolve("trust.p12").toString(), "s3cret", "its private key");
    }

    private static void assertRefused(String uri, String file, String password, String error) {
        Settings settings = HandlerFixtures.settings(
                Map.of("broker.uri", uri, "broker.keystore", file, "broker.keystore.password", password));

        assertThatThrownBy(() -> Trust.brokerContext(settings))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(error)
                .hasMessageNotContaining("s3cret");
    }
}
