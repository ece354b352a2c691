package dev.warren.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON is written with single quotes. */
class PolicyOverrideTest {
    private static final String WARRENS = "'x-dead-letter-exchange':'warren.dead','x-overflow':'reject-publish'";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            orders            | quorum  | W                                 | 'expires':9                           | expires
            orders            | classic | W,'x-expires':9                   | 'expires':9                           |
            orders            | quorum  | W                                 | 'message-ttl':9,'delivery-limit':3    |
            warren.shard.a.00 | quorum  | W                                 | 'message-ttl':9,'max-length':9        |
            orders            | quorum  | W,'x-single-active-consumer':true | 'message-ttl':9,'delivery-limit':3    | delivery-limit message-ttl
            orders            | quorum  | W,'x-single-active-consumer':true | 'delivery-limit':-1                   |
            orders            | quorum  | W                                 | 'max-length':9,'overflow':'drop-head' | overflow
            orders            | quorum  | W                                 | 'overflow':'reject-publish-dlx'       | overflow
            orders            | classic | W                                 | 'max-length':9,'overflow':'drop-head' |
            orders            | classic |                                   | 'max-length-bytes':9,'message-ttl':9  | message-ttl overflow
            warren.dead       | quorum  | W                                 | 'max-length':9,'message-ttl':9        | max-length message-ttl
            warren.unreadable | quorum  | W                                 | 'queue-leader-locator':'balanced'     |
            """)
    void theHarmfulKeysDependOnTheQueueAndTheOverrideHasNone(
            String name, String type, String arguments, String definition, String harmful) {
        ApiObject queue = queue(name, type, Objects.toString(arguments, "").replace("W", WARRENS));
        ApiObject policy = policy("all", ".*", "all", 0, definition);

        assertThat(String.join(
                        " ", PolicyRisks.of(queue, policy.at("definition")).keySet()))
                .isEqualTo(Objects.toString(harmful, ""));
        assertThat(PolicyOverride.of(queue, List.of(policy)).isPresent())
                .isEqualTo(harmful != null || name.equals("warren.unreadable"));
        PolicyOverride.of(queue, List.of(policy))
                .ifPresent(override -> assertThat(PolicyRisks.of(queue, override.get("definition")))
                        .isEmpty());
    }

    @Test
    void itCopiesAndOutranksThePolicyThatWouldApply() {
        JsonObject override = PolicyOverride.of(
                        queue("a.b", "quorum", WARRENS),
                        List.of(
                                policy("lower", "", "all", 1, "'expires':1,'max-length':1"),
                                policy("applies", "b$", "quorum_queues", 2_000_000, "'expires':2,'max-length':2"),
                                policy("other-name", "^b", "all", 3_000_000, "'expires':3"),
                                policy("other-type", "", "classic_queues", 3_000_000, "'expires':4"),
                                policy("unreadable", "(?P<name>x)", "all", 3_000_000, "'expires':5"),
                                policy("warren.guard.a.b", "", "queues", 3_000_000, "'max-length':6")))
                .orElseThrow();

        assertThat(override.get("definition"))
                .isEqualTo(item("'max-length':2,'overflow':'reject-publish'").json());
        assertThat(override.getInt("priority")).isEqualTo(2_000_001);
        assertThat(List.of("a.b", "a-b", "a.b.c"))
                .filteredOn(name -> name.matches(override.getString("pattern")))
                .containsExactly("a.b");
    }

    private static ApiObject queue(String name, String type, String arguments) {
        return item("'name':'%s','type':'%s','arguments':{%s}".formatted(name, type, arguments));
    }

    private static ApiObject policy(String name, String pattern, String applyTo, int priority, String definition) {
        return item("'name':'%s','pattern':'%s','apply-to':'%s','priority':%d,'definition':{%s}"
                .formatted(name, pattern, applyTo, priority, definition));
    }

    private static ApiObject item(String fields) {
        return new ApiObject(JsonText.parse("{" + fields.replace('\'', '"') + "}"));
    }
}
