package dev.warren.message;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonString;
import java.lang.ref.Reference;
import java.util.Collection;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

class JsonTextTest {
    /** A full collection empties the pool, so no measurement of the heap would show it. */
    @ParameterizedTest
    @ValueSource(ints = {4_000, 4_093, 4_094, 4_096, 20_000})
    void longStringsDoNotGrowTheSharedPoolOfBuffers(int length) throws Exception {
        String value = "x".repeat(length);
        Collection<?> buffers = sharedBuffers();
        int before = buffers.size();

        for (int i = 0; i < 200; i++) {
            assertThat(((JsonString) JsonText.parse('"' + value + '"')).getString())
                    .isEqualTo(value);
        }

        assertThat(buffers.size()).isLessThanOrEqualTo(before + 1);
    }

    private static Collection<?> sharedBuffers() throws Exception {
        Object pool = field(JsonText.PROVIDER, "bufferPool");
        Object buffers = null;
        while (buffers == null) {
            JsonText.parse("{}");
            buffers = ((Reference<?>) field(pool, "queue")).get();
        }
        return (Collection<?>) buffers;
    }

    private static Object field(Object owner, String name) throws Exception {
        return ReflectionSupport.tryToReadFieldValue(owner.getClass().getDeclaredField(name), owner)
                .get();
    }
}
