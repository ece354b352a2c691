package dev.warren.handler.email;

import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import dev.warren.config.Trust;
import jakarta.mail.Authenticator;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import java.util.Properties;

/**
 * The SMTP server, and how to talk to it.
 *
 * @param session holds the options of Jakarta Mail, and the login
 */
record SmtpSettings(String host, int port, boolean implicitTls, Session session) {
    static SmtpSettings read(Settings settings) {
        SettingsSection keys = settings.keys().under("smtp.");
        String hostFormat = "the SMTP server's host name, with no port (WARREN_SMTP_HOST in the environment)";
        String host = keys.required("host", hostFormat);
        if (!host.matches("[\\w.-]+|\\[?(\\p{XDigit}*:){2}[\\p{XDigit}:.]+]?")) {
            throw keys.badSecret("host", hostFormat);
        }
        String tls = keys.choice("tls", "starttls", "implicit", "none").orElse("starttls");
        if (host.contains("_") && !tls.equals("none")) {
            throw keys.bad(
                    "host",
                    "a name with no underscore, as Java accepts no certificate for such a name, unless "
                            + keys.fullKey("tls") + " is none");
        }
        int usualPort = tls.equals("starttls") ? 587 : tls.equals("implicit") ? 465 : 25;

        Properties options = new Properties();
        options.put("mail.smtp.starttls.required", tls.equals("starttls"));
        options.put("mail.smtp.ssl.socketFactory", Trust.context(settings).getSocketFactory());
        options.put("mail.smtp.ssl.checkserveridentity", true);
        boolean login = keys.text("user").isPresent() || keys.text("password").isPresent();
        options.put("mail.smtp.auth", login);
        return new SmtpSettings(
                host,
                keys.integer("port", 1, 65535).orElse(usualPort),
                tls.equals("implicit"),
                Session.getInstance(options, login ? login(keys) : null));
    }

    private static Authenticator login(SettingsSection keys) {
        PasswordAuthentication login = new PasswordAuthentication(
                keys.required("user", "set together with the password"),
                keys.required("password", "set together with the user"));
        return new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                return login;
            }
        };
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
