package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LoginCookieCodecTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Login LOGIN =
            new Login(new UUID(1, 2), "zoë.admin", List.of("viewer", "Team: zoë.1"), NOW.plusSeconds(60));
    private static final LoginCookieCodec CODEC = codec("key", "password");
    private static final String VALUE = CODEC.write(LOGIN);

    @Test
    void anotherInstanceWithTheKeyReadsTheLoginUntilItExpires() {
        assertThat(codec("key", "password").read(VALUE, NOW)).contains(LOGIN);
        assertThat(CODEC.read(VALUE, LOGIN.expiresAt())).isEmpty();
    }

    @Test
    void anotherKeyOrPasswordOrRoleEndsIt() {
        assertThat(codec("other", "password").read(VALUE, NOW)).isEmpty();
        assertThat(codec("key", "changed").read(VALUE, NOW)).isEmpty();
        assertThat(CODEC.read(VALUE.replace("viewer", "admin"), NOW)).isEmpty();
    }

    @Property(seed = "5", tries = 500)
    void noCharacterCanBeChanged(
            @ForAll @IntRange(max = 1_000) int place, @ForAll @Chars({'0', '9', 'a', 'F', '.', '-'}) char other) {
        StringBuilder changed = new StringBuilder(VALUE);
        changed.setCharAt(place % VALUE.length(), other);

        assertThat(CODEC.read(changed.toString(), NOW).isPresent()).isEqualTo(VALUE.contentEquals(changed));
    }

    private static LoginCookieCodec codec(String key, String password) {
        return new LoginCookieCodec(key.getBytes(UTF_8), user -> password);
    }
}
