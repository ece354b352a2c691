package dev.warren.config;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code warren.oidc.}: the OpenID Connect provider at which people sign on to the console.
 *
 * @param scopes empty for the usual ones
 * @param userClaim null for the usual ones
 */
public record OidcSettings(
        URI issuer,
        String clientId,
        String clientSecret,
        List<String> scopes,
        String groupsClaim,
        @Nullable String userClaim) {
    static final List<String> KEYS =
            List.of("issuer", "client-id", "client-secret", "scopes", "groups-claim", "user-claim");

    private static final String ISSUER =
            "the provider's issuer (WARREN_OIDC_ISSUER): https, or http on loopback, with no login, query or /.well-known";

    /** Empty if none of the keys is set. */
    public static Optional<OidcSettings> read(Settings settings) {
        SettingsSection keys = settings.keys().under("oidc.");
        if (KEYS.stream().allMatch(key -> keys.text(key).isEmpty())) {
            return Optional.empty();
        }
        String issuer = keys.required("issuer", ISSUER);
        if (!issuer.matches(
                        "(https://([\\w.-]+|\\[[\\p{XDigit}:]+])|http://(localhost|127\\.0\\.0\\.1|\\[::1]))(:\\d{1,5})?"
                                + "(/([\\w.~:/+-]|%\\p{XDigit}{2})*+)?")
                || issuer.contains("/.well-known")) {
            throw keys.badSecret("issuer", ISSUER);
        }
        return Optional.of(new OidcSettings(
                URI.create(issuer),
                keys.required("client-id", "Warren's id at the provider (WARREN_OIDC_CLIENT_ID)"),
                keys.required("client-secret", "Warren's secret at the provider (WARREN_OIDC_CLIENT_SECRET)"),
                keys.list("scopes").stream()
                        .flatMap(item -> Stream.of(item.split("\\s+")))
                        .toList(),
                keys.text("groups-claim").orElse("groups"),
                keys.text("user-claim").orElse(null)));
    }

    /** Without the secret. */
    @Override
    public String toString() {
        return issuer.toString();
    }
}
