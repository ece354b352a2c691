package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.store.LoginTable;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class LoginServiceTest {
    private static final byte[] KEY = "key".getBytes(UTF_8);

    private final Login login =
            new Login(UUID.randomUUID(), "ann", List.of("admin"), Instant.parse("2999-01-01T00:00:00Z"));
    private final String cookie = new LoginCookieCodec(KEY, user -> "").write(login);
    private final Map<UUID, Instant> ended = new HashMap<>();
    private int transactions;
    private final LoginService logins = new LoginService(
            saving -> {
                transactions++;
                return Optional.of(new LoginTable.Entries(KEY, ended));
            },
            user -> "");

    @Test
    void onlyAValidLoginCostsATransaction() {
        assertThat(find(cookie)).contains(login);
        transactions = 0;

        assertThat(find("nonsense")).isEmpty();
        assertThat(find(new LoginCookieCodec(new byte[] {1}, user -> "").write(login)))
                .isEmpty();
        assertThat(transactions).isZero();

        ended.put(login.id(), login.expiresAt());
        assertThat(find(cookie)).isEmpty();
        assertThat(find(cookie)).isEmpty();
        assertThat(transactions).isOne();
    }

    private Optional<Login> find(String value) {
        return logins.find(name -> Optional.of(value));
    }
}
