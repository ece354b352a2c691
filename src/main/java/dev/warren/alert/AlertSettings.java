package dev.warren.alert;

import dev.warren.config.Packaging;
import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * The keys under {@code warren.alerts.}, other than the destinations.
 *
 * @param outage how long an outage must last
 * @param backlog how long a queue's oldest message must have waited
 */
record AlertSettings(Duration outage, Duration backlog) {
    static AlertSettings read(SettingsSection keys) {
        return new AlertSettings(
                keys.duration("outage").orElse(Duration.ofMinutes(1)),
                keys.duration("backlog").orElse(Duration.ofMinutes(5)));
    }

    /** How long a condition must stay away before its alert clears. */
    Duration settle() {
        return Collections.min(List.of(outage.dividedBy(3), Duration.ofSeconds(20)));
    }

    /** Between two observations. */
    Duration interval() {
        return Collections.max(List.of(settle().dividedBy(8), Duration.ofMillis(100)));
    }

    /** The console's address for links: as set, else where this server listens. Empty for the library, which has none. */
    static String console(Settings settings) {
        return settings.consoleOrigin()
                .map(origin -> origin + "/console")
                .orElseGet(() -> Packaging.STOCK ? ownOrigin(settings.keys()) + "/console" : "");
    }

    private static String ownOrigin(SettingsSection keys) {
        String listening = keys.text("http.host").orElse("127.0.0.1");
        String host = listening.matches("\\*|0\\.0\\.0\\.0|::") ? hostName() : listening;
        String authority = (host.contains(":") ? "[" + host + "]" : host) + ":";
        return keys.text("https.port")
                .filter(port -> !port.equals("-1"))
                .map(port -> "https://" + authority + port)
                .orElseGet(() -> "http://" + authority + keys.text("http.port").orElse("9080"));
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }
}
