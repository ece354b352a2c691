package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.QueueSettings.Binding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BindingsTest {
    @Test
    void plainAndQuotedBindingsMix() {
        assertThat(configured(" shop : order.*.# ,\n \"Shop.Contracts:OrderPlaced\":#, fan:, my shop: \"a,b:c\" ,"))
                .containsExactly(
                        new Binding("shop", "order.*.#"),
                        new Binding("Shop.Contracts:OrderPlaced", "#"),
                        new Binding("fan", ""),
                        new Binding("my shop", "a,b:c"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Shop.Contracts:OrderPlaced:#",
                "shop:a billing:b",
                "shop:a;b",
                "shop:a|b",
                "shop:order*",
                "shop:order.* # all orders",
                "shop:'order.*'",
                "'shop':a",
                "\"shop:a,billing:b\"",
                "shop:\"a\"b",
                "shop:a\\,b:c"
            })
    void oneThatCanBeMeantInAnotherWayIsRefusedWithHowToWriteIt(String bindings) {
        assertThatThrownBy(() -> configured(bindings))
                .hasMessageContainingAll("warren.queue.q.bindings", "in double quotes");
    }

    @Test
    void storedBindingsAreReadAsTheirInstanceBoundThem() {
        assertThat(QueueSettings.of("q", Map.of("bindings", "shop:urn:order*, a:b c"))
                        .bindings())
                .containsExactly(new Binding("shop", "urn:order*"), new Binding("a", "b c"));
    }

    @Property(seed = "3")
    void quotesKeepAnyName(
            @ForAll @Chars({'a', ':', ',', ' ', '#', '*', '.', '\\', '\''}) @StringLength(min = 1, max = 8)
                    String name) {
        String binding = "\"%s\":\"%s\"".formatted(name, name);

        assertThat(configured(binding + "," + binding))
                .containsExactly(new Binding(name, name), new Binding(name, name));
    }

    private static List<Binding> configured(String bindings) {
        Map<String, String> all = Map.of("warren.broker.uri", "amqp://host", "warren.queue.q.bindings", bindings);
        return Settings.read(all.keySet(), all::get, Set.of()).queues().get(0).bindings();
    }
}
