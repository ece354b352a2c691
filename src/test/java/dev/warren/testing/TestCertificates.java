package dev.warren.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A private authority, and a certificate from it for the name {@code localhost} alone. So {@code 127.0.0.1} reaches the
 * same server under a wrong host name.
 */
public final class TestCertificates {
    public static final String KEY_STORE_PASSWORD = "for-tests";

    private static final Path FOLDER = make();

    private TestCertificates() {}

    /** PEM, as {@code warren.tls.ca-file} takes it. */
    public static Path authority() {
        return FOLDER.resolve("ca.crt");
    }

    public static Path certificate() {
        return FOLDER.resolve("server.crt");
    }

    public static Path key() {
        return FOLDER.resolve("server.key");
    }

    /** For the same name and key, but signed by no authority. */
    public static Path selfSigned() {
        return FOLDER.resolve("self-signed.crt");
    }

    /** The certificate and its key, as PKCS #12. */
    public static Path keyStore() {
        return FOLDER.resolve("server.p12");
    }

    public static SSLContext serverContext() {
        try {
            char[] password = KEY_STORE_PASSWORD.toCharArray();
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(KeyStore.getInstance(keyStore().toFile(), password), password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Path make() {
        try {
            Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "certificates");
            Files.writeString(folder.resolve("openssl.cnf"), """
                    [req]
                    distinguished_name = name
                    [name]
                    [authority]
                    basicConstraints = critical, CA:true
                    keyUsage = keyCertSign
                    [server]
                    subjectAltName = DNS:localhost
                    """);
            String request = "req -config openssl.cnf -newkey rsa:2048 -nodes ";
            openssl(folder, request + "-x509 -days 2 -extensions authority -subj /CN=Tests -keyout ca.key -out ca.crt");
            openssl(folder, request + "-subj /CN=localhost -keyout server.key -out server.csr");
            openssl(
                    folder,
                    "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -set_serial 1 -days 2"
                            + " -extfile openssl.cnf -extensions server -out server.crt");
            openssl(
                    folder,
                    "pkcs12 -export -in server.crt -inkey server.key -out server.p12 -passout pass:"
                            + KEY_STORE_PASSWORD);
            openssl(
                    folder,
                    "x509 -req -in server.csr -signkey server.key -days 2 -extfile openssl.cnf -extensions server -out self-signed.crt");
            return folder;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Could not make certificates with openssl", e);
        }
    }

    private static void openssl(Path folder, String arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" ", -1))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(output);
        }
    }
}
