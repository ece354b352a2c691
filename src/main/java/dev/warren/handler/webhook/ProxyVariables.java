package dev.warren.handler.webhook;

import dev.warren.config.Authority;
import dev.warren.config.SettingException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.core5.net.InetAddressUtils;

/** Chooses a proxy by {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, which Java itself ignores. */
final class ProxyVariables {
    private static final String LOOPBACK = "localhost,127.0.0.0/8,::1,";

    private ProxyVariables() {}

    /** Empty if the variables name no proxy for this endpoint, or if Java's own property does. */
    static Optional<Authority> proxyFor(Endpoint endpoint, Map<String, String> environment) {
        String name = endpoint.scheme().toUpperCase(Locale.ROOT) + "_PROXY";
        String proxy = variable(name, environment);
        String[] exceptions = (LOOPBACK + variable("NO_PROXY", environment)).split("[,\\s]+");
        if (proxy.isEmpty()
                || System.getProperty(endpoint.scheme() + ".proxyHost") != null
                || Arrays.stream(exceptions).anyMatch(exception -> matches(exception, endpoint))) {
            return Optional.empty();
        }
        return Optional.of(Endpoint.parse(proxy.contains("://") ? proxy : "http://" + proxy)
                .filter(parsed ->
                        parsed.scheme().equals("http") && parsed.target().matches("/?"))
                .orElseThrow(() -> new SettingException(name + " is wrong (not shown, as it may hold a secret). It must"
                        + " be http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, unless NO_PROXY names "
                        + endpoint.authority().host() + "."))
                .authority());
    }

    private static String variable(String name, Map<String, String> environment) {
        return Stream.of(name.toLowerCase(Locale.ROOT), name)
                .map(spelling -> environment.getOrDefault(spelling, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static boolean matches(String exception, Endpoint endpoint) {
        Authority target = endpoint.authority();
        int port = target.port() >= 0 ? target.port() : endpoint.scheme().equals("https") ? 443 : 80;
        String host = "." + target.host().toLowerCase(Locale.ROOT);
        String domain = "." + exception.toLowerCase(Locale.ROOT).replaceFirst("^\\*?\\.", "");
        return exception.equals("*")
                || host.endsWith(domain)
                || (host + ":" + port).endsWith(domain)
                || inNetwork(target.host(), exception);
    }

    /** Whether the host is an IP address in a network such as {@code 10.0.0.0/8}. */
    private static boolean inNetwork(String host, String network) {
        String[] parts = network.split("/(?=\\d{1,3}$)", 2);
        byte[] base = ipAddress(parts[0]);
        byte[] address = ipAddress(host);
        if (base.length == 0 || base.length != address.length) {
            return false;
        }
        int hostBits = parts.length == 1 ? 0 : base.length * Byte.SIZE - Integer.parseInt(parts[1]);
        return new BigInteger(1, base).xor(new BigInteger(1, address)).bitLength() <= hostBits;
    }

    /** No bytes for a name, which is not looked up. */
    private static byte[] ipAddress(String text) {
        String address = text.replaceAll("[\\[\\]]", "");
        try {
            return InetAddressUtils.isIPv4(address) || InetAddressUtils.isIPv6(address)
                    ? InetAddress.getByName(address).getAddress()
                    : new byte[0];
        } catch (UnknownHostException e) {
            return new byte[0];
        }
    }
}
