package dev.warren.console;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.LogoutRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.Prompt;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.warren.config.OidcSettings;
import dev.warren.message.Texts;
import dev.warren.operations.Problem;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLSocketFactory;

/**
 * The authorization code flow, through the Nimbus SDK. The provider's metadata and keys are read at each use: sign-ons are
 * rare, and so an outage or a new key is noticed at once. Failures are {@link Problem}s.
 */
final class OidcClient {
    private static final int TIMEOUT_MILLIS = 5_000;

    /** Anyone can begin a sign-on, and a silent provider must not take the threads that the password login needs. */
    private static final int MAX_CALLS = 8;

    /** The random values of one sign-on. */
    record Attempt(String state, String nonce, String verifier) {
        static Attempt random() {
            return new Attempt(new State().getValue(), new Nonce().getValue(), new CodeVerifier().getValue());
        }
    }

    /** What the provider has vouched for. */
    record Identity(Map<String, Object> claims, String idToken) {}

    private interface Call<T> {
        T with(OIDCProviderMetadata provider)
                throws IOException, GeneralException, ParseException, BadJOSEException, JOSEException;
    }

    private final OidcSettings settings;
    private final ClientID client;
    private final SSLSocketFactory tls;
    private final Semaphore calls = new Semaphore(MAX_CALLS);

    OidcClient(OidcSettings settings, SSLSocketFactory tls) {
        this.settings = settings;
        this.client = new ClientID(settings.clientId());
        this.tls = tls;
    }

    /** With {@code askAgain}, the provider asks who it is even if it knows. */
    URI signOnAddress(Attempt attempt, URI callback, boolean askAgain) {
        return call(provider -> new AuthenticationRequest.Builder(ResponseType.CODE, scope(provider), client, callback)
                .endpointURI(provider.getAuthorizationEndpointURI())
                .state(new State(attempt.state()))
                .nonce(new Nonce(attempt.nonce()))
                .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
                .prompt(askAgain ? new Prompt(Prompt.Type.LOGIN) : null)
                .build()
                .toURI());
    }

    Identity redeem(String code, Attempt attempt, URI callback) {
        return call(provider -> {
            OIDCTokens tokens = tokens(
                    provider,
                    new AuthorizationCodeGrant(
                            new AuthorizationCode(code), callback, new CodeVerifier(attempt.verifier())));
            IDTokenClaimsSet verified = validator(provider).validate(tokens.getIDToken(), new Nonce(attempt.nonce()));
            Map<String, Object> claims = new HashMap<>(verified.toJSONObject());
            // Some providers keep the ID token small, and name the groups only when asked.
            if (claims.get(settings.groupsClaim()) == null && provider.getUserInfoEndpointURI() != null) {
                UserInfoResponse response = UserInfoResponse.parse(
                        send(new UserInfoRequest(provider.getUserInfoEndpointURI(), tokens.getAccessToken())
                                .toHTTPRequest()));
                UserInfo more = response.indicatesSuccess()
                        ? response.toSuccessResponse().getUserInfo()
                        : null;
                if (more != null && more.getSubject().equals(verified.getSubject())) {
                    more.toJSONObject().forEach(claims::putIfAbsent);
                }
            }
            return new Identity(claims, tokens.getIDTokenString());
        });
    }

    /** Empty if the provider has no logout. The ID token may be empty. */
    Optional<URI> logoutAddress(String idToken, URI afterwards) {
        return call(provider -> provider.getEndSessionEndpointURI() == null
                ? Optional.empty()
                : Optional.of(new LogoutRequest(
                                provider.getEndSessionEndpointURI(),
                                idToken.isEmpty() ? null : JWTParser.parse(idToken),
                                null,
                                client,
                                afterwards,
                                null,
                                null)
                        .toURI()));
    }

    private Scope scope(OIDCProviderMetadata provider) {
        Scope scope = new Scope("openid");
        if (settings.scopes().isEmpty()) {
            scope.add("profile");
            scope.add("email");
            if (provider.getScopes() != null && provider.getScopes().contains("groups")) {
                scope.add("groups");
            }
        }
        settings.scopes().forEach(scope::add);
        return scope;
    }

    private OIDCTokens tokens(OIDCProviderMetadata provider, AuthorizationCodeGrant grant)
            throws IOException, GeneralException {
        List<ClientAuthenticationMethod> methods =
                requireNonNullElse(provider.getTokenEndpointAuthMethods(), List.of());
        Secret secret = new Secret(settings.clientSecret());
        ClientAuthentication login = methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_POST)
                        && !methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                ? new ClientSecretPost(client, secret)
                : new ClientSecretBasic(client, secret);
        HTTPResponse http = send(new TokenRequest.Builder(provider.getTokenEndpointURI(), login, grant)
                .build()
                .toHTTPRequest());
        TokenResponse response = OIDCTokenResponseParser.parse(http);
        if (!response.indicatesSuccess()) {
            // Its description may quote the request.
            throw new GeneralException("its token endpoint answered HTTP " + http.getStatusCode() + " "
                    + requireNonNullElse(
                            response.toErrorResponse().getErrorObject().getCode(), ""));
        }
        OIDCTokens tokens = response.toSuccessResponse().getTokens().toOIDCTokens();
        if (tokens.getIDToken() == null) {
            throw new GeneralException("it sent no ID token");
        }
        return tokens;
    }

    private IDTokenValidator validator(OIDCProviderMetadata provider)
            throws IOException, GeneralException, ParseException {
        HTTPResponse keys = send(new HTTPRequest(HTTPRequest.Method.GET, provider.getJWKSetURI()));
        keys.ensureStatusCode(HTTPResponse.SC_OK);
        return new IDTokenValidator(
                provider.getIssuer(),
                client,
                new JWSVerificationKeySelector<>(
                        JWSAlgorithm.Family.SIGNATURE, new ImmutableJWKSet<>(JWKSet.parse(keys.getBody()))),
                null);
    }

    private <T> T call(Call<T> call) {
        if (!calls.tryAcquire()) {
            throw unreachable("it has not answered the last " + MAX_CALLS + " requests yet");
        }
        try {
            return call.with(OIDCProviderMetadata.resolve(new Issuer(settings.issuer()), this::configure));
        } catch (IOException e) {
            throw unreachable(Texts.reason(e));
        } catch (GeneralException | ParseException | BadJOSEException | JOSEException e) {
            throw new Problem(
                    403,
                    "sign-on-failed",
                    "Single sign-on at " + settings + " failed: " + Texts.forLog(String.valueOf(e.getMessage())));
        } finally {
            calls.release();
        }
    }

    private Problem unreachable(String reason) {
        return new Problem(503, "unavailable", "The provider " + settings + " cannot be reached: " + reason);
    }

    private HTTPResponse send(HTTPRequest request) throws IOException {
        configure(request);
        HTTPResponse response = request.send();
        if (response.getStatusCode() >= HTTPResponse.SC_SERVER_ERROR) {
            throw new IOException("it answered HTTP " + response.getStatusCode());
        }
        return response;
    }

    private void configure(HTTPRequest request) {
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setSSLSocketFactory(tls);
    }
}
