package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.config.OidcSettings;
import dev.warren.config.Settings;
import dev.warren.config.Trust;
import dev.warren.console.OidcClient.Attempt;
import dev.warren.console.OidcClient.Identity;
import dev.warren.message.Texts;
import dev.warren.operations.Access;
import dev.warren.operations.Caller;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.Problem;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out from the OpenID Connect provider who a person is. What a sign-on needs between its two requests is in a cookie,
 * so they may come to different instances. Failures are {@link Problem}s.
 */
@Singleton
class SingleSignOn {
    static final String CALLBACK = "login/callback";

    /** Set while the login is from the provider, which wants its ID token back at the logout. */
    static final String ID_TOKEN_COOKIE = "warren-id-token";

    private static final String ATTEMPT_COOKIE = "warren-sign-on";
    private static final Pattern ATTEMPT =
            Pattern.compile("([\\w-]{43})\\.([\\w-]{43})\\.([\\w-]{43})\\.((?:[\\w-]{4})*+(?:[\\w-]{2,3})?)");

    /** Browsers drop a cookie of 4 KiB, and proxies refuse a response whose headers are that long. */
    private static final int MAX_COOKIE = 2_500;

    private final Optional<OidcSettings> settings;
    private final Optional<String> origin;
    private final Access access;
    private final PageContext context;
    private final @Nullable OidcClient client;

    @Inject
    SingleSignOn(Settings all, Access access, PageContext context) {
        this.settings = OidcSettings.read(all);
        this.origin = all.consoleOrigin();
        this.access = access;
        this.context = context;
        this.client = settings.isEmpty()
                ? null
                : new OidcClient(settings.get(), Trust.context(all).getSocketFactory());
    }

    boolean isOn() {
        return client != null;
    }

    /** Returns where to send the browser. */
    String begin(String next, boolean askAgain) {
        OidcClient provider = client();
        Attempt attempt = Attempt.random();
        URI address = provider.signOnAddress(attempt, ownAddress(CALLBACK), askAgain);
        String page = Base64.getUrlEncoder().withoutPadding().encodeToString(next.getBytes(UTF_8));
        cookies()
                .set(
                        ATTEMPT_COOKIE,
                        String.join(".", attempt.state(), attempt.nonce(), attempt.verifier(), ifItFits(page)));
        return address.toString();
    }

    /** The page that the sign-on under way is to lead to; empty if there is none. */
    String next() {
        return attempt()
                .map(parts -> new String(Base64.getUrlDecoder().decode(parts.group(4)), UTF_8))
                .orElse("");
    }

    /** For the request with which the provider sends the browser back. */
    Caller finish() {
        OidcClient provider = client();
        Attempt attempt = attempt()
                .map(parts -> new Attempt(parts.group(1), parts.group(2), parts.group(3)))
                .filter(begun -> begun.state().equals(context.text("state")))
                .orElseThrow(() -> refusal("This sign-on is not the last one that this browser began. Try again."));
        cookies().remove(ATTEMPT_COOKIE);
        if (context.text("code").isBlank()) {
            throw refusal("The provider refused the sign-on: "
                    + Texts.forLog(context.text("error") + " " + context.text("error_description")));
        }
        Identity identity = provider.redeem(context.text("code"), attempt, ownAddress(CALLBACK));
        Caller caller = callerOf(identity.claims(), settings.orElseThrow(), access);
        cookies().set(ID_TOKEN_COOKIE, ifItFits(identity.idToken()));
        return caller;
    }

    /** Where to send the browser to log out at the provider too. Empty if the login is not from there, or it has no logout. */
    Optional<String> logoutAddress() {
        return cookies()
                .get(ID_TOKEN_COOKIE)
                .filter(token -> isOn())
                .flatMap(token -> client().logoutAddress(token, ownAddress("login")))
                .map(URI::toString);
    }

    void forgetIdToken() {
        cookies().get(ID_TOKEN_COOKIE).ifPresent(token -> cookies().remove(ID_TOKEN_COOKIE));
    }

    /** Also on a request that does not show that a proxy has ended HTTPS, as the provider's redirect has no origin. */
    Cookies cookies() {
        return origin.orElse("").startsWith("https:") ? context.cookies().secure() : context.cookies();
    }

    /** People can often choose their own name at the provider, so only {@code sub}, or the claim that is set, gives a role. */
    static Caller callerOf(Map<String, Object> claims, OidcSettings settings, Access access) {
        String idClaim = requireNonNullElse(settings.userClaim(), "sub");
        String id = texts(claims, idClaim)
                .findFirst()
                .orElseThrow(
                        () -> refusal("The provider did not send the claim " + idClaim + ", which names the user."));
        String name = Stream.of("preferred_username", "email")
                .filter(claim -> settings.userClaim() == null)
                .flatMap(claim -> texts(claims, claim))
                .findFirst()
                .orElse(id);
        List<String> groups = texts(claims, settings.groupsClaim()).toList();
        Caller caller =
                new Caller(Texts.forLog(name), access.external(id, groups).grants());
        if (!caller.hasRole(EndpointRules.VIEWER)) {
            throw refusal("You are signed on as " + caller.user() + ", but have no role in this console. "
                    + (groups.isEmpty()
                            ? "The provider named no groups in the claim \"" + settings.groupsClaim() + "\"."
                            : "Your groups are: " + Texts.clip(String.join(", ", groups), 1_000) + ".")
                    + " Ask whoever runs Warren for the role admin or viewer.");
        }
        return caller;
    }

    /** A claim is a text, or a list of them. */
    private static Stream<String> texts(Map<String, Object> claims, String name) {
        Object value = claims.get(name);
        return (value instanceof List<?> list ? list.stream() : Stream.of(value))
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .filter(text -> !text.isBlank());
    }

    private Optional<Matcher> attempt() {
        return cookies().get(ATTEMPT_COOKIE).map(ATTEMPT::matcher).filter(Matcher::matches);
    }

    /** A false {@code Host} leads nowhere, as the provider knows the right addresses. */
    private URI ownAddress(String page) {
        String scheme = cookies().isHttps() ? "https://" : "http://";
        return URI.create(origin.orElseGet(() -> scheme + context.request().getHeader("Host")) + Link.to("/" + page));
    }

    private OidcClient client() {
        if (client == null) {
            throw Problem.notFound("Single sign-on is not set up.");
        }
        return client;
    }

    private static String ifItFits(String value) {
        return value.length() > MAX_COOKIE ? "" : value;
    }

    private static Problem refusal(String reason) {
        return new Problem(403, "sign-on-failed", reason);
    }
}
