package dev.warren.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Whom Warren's outgoing TLS connections trust: the JDK's authorities, and those in {@code warren.tls.ca-file}. */
public final class Trust {
    static final String FORMAT = "the path of a readable PEM file with one or more certificates";

    private Trust() {}

    /** The caller still has to turn on host name verification. */
    public static SSLContext context(Settings settings) {
        return context(settings, null);
    }

    /** Whether there is a client certificate for the broker. */
    public static boolean hasBrokerCertificate(Settings settings) {
        return settings.keys().text(BrokerCertificate.FILE).isPresent();
    }

    /** Like {@link #context(Settings)}, and shows the {@link BrokerCertificate} if there is one. */
    public static SSLContext brokerContext(Settings settings) {
        return context(settings, BrokerCertificate.read(settings).orElse(null));
    }

    private static SSLContext context(Settings settings, KeyManager @Nullable [] identity) {
        try {
            KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
            authorities.load(null, null);
            for (Certificate certificate : authorities(settings)) {
                authorities.setCertificateEntry("authority-" + authorities.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authorities);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity, factory.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This JDK cannot set up TLS", e);
        }
    }

    static List<Certificate> authorities(Settings settings) throws GeneralSecurityException {
        TrustManagerFactory jdk = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        jdk.init((KeyStore) null);
        List<Certificate> certificates = new ArrayList<>();
        settings.keys().parsed("tls.ca-file", FORMAT, Trust::read).ifPresent(certificates::addAll);
        Collections.addAll(certificates, ((X509TrustManager) jdk.getTrustManagers()[0]).getAcceptedIssuers());
        return certificates;
    }

    static Optional<List<Certificate>> read(String path) {
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            List<Certificate> found =
                    List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
            return found.isEmpty() ? Optional.empty() : Optional.of(found);
        } catch (GeneralSecurityException | IOException e) {
            return Optional.empty();
        }
    }
}
