package dev.warren.handler;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.config.SettingException;
import jakarta.enterprise.concurrent.Asynchronous;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignatureRulesTest {
    public static class Methods {
        public void text(String body) {}

        public void bytes(byte[] body) {}

        public void list(List<Integer> body) {}

        @Transactional(TxType.MANDATORY)
        public void delivery(Delivery<Map<String, Integer>> body) {}

        public void deliveries(List<Delivery<Integer>> bodies) {}

        public int count(List<Delivery<Integer>> bodies) {
            return bodies.size();
        }

        public void stream(Delivery<InputStream> body) {}

        public void nested(Map<String, Delivery<Integer>> bodies) {}

        @Handles(value = "test", permanent = IOException.class, outage = IOException.class)
        public void undecided(String body) {}

        void hidden(String body) {}

        public static void shared(String body) {}

        public String answers(String body) {
            return body;
        }

        public CompletionStage<String> answersLater(String body) {
            return CompletableFuture.completedStage(body);
        }

        public void none() {}

        public void two(String body, String id) {}

        @SuppressWarnings("rawtypes")
        public void raw(Delivery body) {}

        public void wildcard(Delivery<?> body) {}

        public <T> void variable(T body) {}

        @Transactional(TxType.REQUIRES_NEW)
        public void apart(String body) {}

        @Asynchronous
        public void later(String body) {}
    }

    @Transactional(TxType.NOT_SUPPORTED)
    public static class Outside {
        public void byClass(String body) {}

        @Transactional
        public void overridden(String body) {}
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "bytes", "list", "delivery", "deliveries", "overridden", "answers"})
    void accepts(String name) {
        assertThatNoException().isThrownBy(() -> SignatureRules.check(method(name)));
    }

    @ParameterizedTest
    @CsvSource({
        "hidden, be public",
        "shared, be public",
        "answersLater, return void",
        "count, return void",
        "nested, take one parameter",
        "undecided, not list one exception class",
        "stream, take a type that JSON-B can build",
        "none, take one parameter",
        "two, take one parameter",
        "raw, take one parameter",
        "wildcard, take one parameter",
        "variable, take one parameter",
        "apart, not be @Transactional(REQUIRES_NEW)",
        "byClass, not be @Transactional(NOT_SUPPORTED)",
        "later, not be @Asynchronous"
    })
    void refusesAndNamesTheMethod(String name, String rule) {
        Method method = method(name);

        assertThatThrownBy(() -> SignatureRules.check(method))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(method.getDeclaringClass().getName() + "." + name + " must " + rule);
    }

    private static Method method(String name) {
        return Stream.of(Methods.class, Outside.class)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
