package dev.warren.login;

import com.ibm.websphere.security.auth.CredentialDestroyedException;
import com.ibm.websphere.security.auth.WSSubject;
import com.ibm.websphere.security.cred.WSCredential;
import dev.warren.operations.Access;
import dev.warren.operations.Caller;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;

/** Checks a login against Warren's own users, and then has the server check it. */
@Singleton
public class Authenticator {
    private final Access access;

    @Inject
    Authenticator(Access access) {
        this.access = access;
    }

    /** For a login form. */
    public Optional<Caller> withForm(HttpServletRequest request, String user, String password) {
        try {
            if (request.getUserPrincipal() != null) {
                // The browser has sent the Basic login that it remembers from the API.
                request.logout();
            }
        } catch (ServletException e) {
            return Optional.empty();
        }
        return withPassword(request, user, password);
    }

    /**
     * A wrong password of Warren's own user goes to the server too, so that all failures are logged alike. A server that
     * is set to log in every request has checked a Basic password already.
     */
    public Optional<Caller> withPassword(HttpServletRequest request, String user, String password) {
        Optional<Caller> own = access.user(user, password);
        if (own.isPresent() || user.isEmpty() || password.isEmpty()) {
            return own;
        }
        try {
            if (request.getUserPrincipal() == null) {
                request.login(user, password);
            }
            return Optional.of(caller(request, true));
        } catch (ServletException wrong) {
            return Optional.empty();
        }
    }

    /** Any other kind of login that the server is set up for, such as a bearer token. It answers a refusal itself. */
    public Optional<Caller> byServer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            return request.authenticate(response) ? Optional.of(caller(request, false)) : Optional.empty();
        } catch (ServletException refused) {
            return Optional.empty();
        }
    }

    private Caller caller(HttpServletRequest request, boolean fromRegistry) {
        return access.external(request.getRemoteUser(), request::isUserInRole, () -> groups(fromRegistry));
    }

    /** The servlet API knows only the roles in web.xml. Liberty writes a group as {@code group:REALM/ID}. */
    private static List<String> groups(boolean fromRegistry) {
        List<String> groups = new ArrayList<>();
        try {
            for (WSCredential credential : WSSubject.getCallerSubject().getPublicCredentials(WSCredential.class)) {
                String prefix = "group:" + credential.getRealmName() + "/";
                for (Object group : credential.getGroupIds()) {
                    if (group instanceof String id && id.startsWith(prefix)) {
                        String name = id.substring(prefix.length());
                        groups.add(fromRegistry ? commonName(name) : name);
                    }
                }
            }
        } catch (GeneralSecurityException | CredentialDestroyedException e) {
            throw new IllegalStateException("Liberty does not tell the groups of a user whom it has logged in", e);
        }
        return groups;
    }

    /** A directory's id for a group is its distinguished name. */
    private static String commonName(String id) {
        try {
            LdapName name = new LdapName(id);
            return name.isEmpty() ? id : name.getRdn(name.size() - 1).getValue().toString();
        } catch (InvalidNameException | IllegalArgumentException plainName) {
            return id;
        }
    }
}
