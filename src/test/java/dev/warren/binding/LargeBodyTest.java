package dev.warren.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.config.ValueSource;
import dev.warren.message.Envelope;
import dev.warren.message.JsonScanner;
import dev.warren.message.UnreadableMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** An array of 15 MiB, in a JVM with the documented heap. */
class LargeBodyTest {
    @Test
    void itIsSkippedOrRefusedAndNeverExhaustsTheHeap() throws IOException {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LargeBodyTest.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(jvm.getInputStream().readAllBytes(), UTF_8).lines())
                .containsExactly("7", "Order[orderId=7, note=null, lines=null]", "too large", "too large");
    }

    public static void main(String[] arguments) {
        byte[] body = ("{\"numbers\":[" + "1,".repeat(15 << 19) + "1],\"orderId\":7}").getBytes(UTF_8);
        Envelope envelope = new Envelope("", "q", new AMQP.BasicProperties(), body);
        print(() -> envelope.value(new ValueSource(ValueSource.Kind.BODY, "/orderId")));
        print(() -> BodyCodec.decode(envelope, Models.Order.class));
        print(() -> BodyCodec.decode(envelope, Object.class).getClass());
        print(() -> new JsonScanner(envelope.text()).readAll().getValueType());
    }

    private static void print(Supplier<Object> result) {
        try {
            System.out.println(result.get());
        } catch (UnreadableMessage e) {
            System.out.println(e.getMessage().contains("limit for this heap") ? "too large" : e);
        }
    }
}
