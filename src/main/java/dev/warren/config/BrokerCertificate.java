package dev.warren.config;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** The client certificate that Warren shows to the broker and its management API, and to no other server. */
final class BrokerCertificate {
    static final String FILE = "broker.keystore";
    private static final String PASSWORD = "broker.keystore.password";
    private static final String FORMAT = "the path of a readable PKCS #12 file with a certificate and its private key";

    private BrokerCertificate() {}

    static Optional<KeyManager[]> read(Settings settings) {
        SettingsSection keys = settings.keys();
        if (keys.text(FILE).isEmpty() && keys.text(PASSWORD).isEmpty()) {
            return Optional.empty();
        }
        File file = new File(keys.required(FILE, FORMAT));
        if (!settings.brokers().stream().allMatch(BrokerUri::tls)) {
            throw new SettingException(keys.fullKey(FILE)
                    + " is set, and a certificate needs TLS. Each node in WARREN_BROKER_URI must be amqps://.");
        }
        char[] password = keys.text(PASSWORD).orElse("").toCharArray();
        try {
            KeyStore store = KeyStore.getInstance(file, password);
            for (String alias : Collections.list(store.aliases())) {
                if (store.getCertificateChain(alias) != null) {
                    KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                    factory.init(store, password);
                    return Optional.of(factory.getKeyManagers());
                }
            }
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            if (e instanceof UnrecoverableKeyException || e.getCause() instanceof UnrecoverableKeyException) {
                throw keys.badSecret(PASSWORD, "the password of " + file);
            }
        }
        throw keys.bad(FILE, FORMAT);
    }
}
