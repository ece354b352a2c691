package dev.warren.handler.email;

import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import dev.warren.config.Trust;
import jakarta.mail.Session;
import java.time.InstantSource;
import java.util.Properties;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The SMTP server, and how to talk to it.
 *
 * @param session holds the options of Jakarta Mail
 */
record SmtpSettings(
        String host,
        int port,
        boolean implicitTls,
        @Nullable Login login,
        Session session) {
    record Login(String user, SmtpSecret secret) {}

    static SmtpSettings read(Settings settings, ScheduledExecutorService scheduler) {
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
        SSLContext trust = Trust.context(settings);
        options.put("mail.smtp.ssl.socketFactory", trust.getSocketFactory());
        options.put("mail.smtp.ssl.checkserveridentity", true);
        int port = keys.integer("port", 1, 65535).orElse(usualPort);
        Login login = null;
        if (OAuthTokens.isSet(keys.under("oauth."))) {
            if (keys.text("password").isPresent()) {
                throw keys.badSecret("password", "left out when " + keys.fullKey("oauth.url") + " is used");
            }
            options.put("mail.smtp.auth.mechanisms", "XOAUTH2");
            login = new Login(
                    keys.required("user", "the mailbox to log in to with OAuth"),
                    new OAuthTokens(keys.under("oauth."), trust, scheduler, InstantSource.system()));
        } else if (keys.text("user").isPresent() || keys.text("password").isPresent()) {
            String user = keys.required("user", "set together with the password");
            String password = keys.required("password", "set together with the user");
            login = new Login(user, deadline -> password);
        }
        return new SmtpSettings(host, port, tls.equals("implicit"), login, Session.getInstance(options));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
