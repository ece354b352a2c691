package dev.warren.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import dev.warren.config.SettingException;
import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives a parser damaged copies of valid samples. Each must end in a result or a clear refusal, within caps on processor
 * time and allocation that only work far above linear exceeds. For a longer search, set {@code -Dwarren.fuzz.tries} and
 * {@code -Dwarren.fuzz.seed}.
 */
public final class Fuzz {
    private static final int TRIES = Integer.getInteger("warren.fuzz.tries", 600);
    private static final long SEED = Long.getLong("warren.fuzz.seed", 1);
    private static final int LARGE = 64 << 10;
    private static final Duration MAX_CPU = Duration.ofSeconds(2);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static final Pattern INTERNAL_ERROR =
            Pattern.compile("\\wException|java\\.\\w+\\.|out of bounds|Cannot invoke");
    private static final List<String> TOKENS = List.of(
            "\0",
            "\uFEFF",
            "\r\n",
            "\n",
            " ",
            "\\",
            "\\u",
            "\\ud800",
            "\"",
            "'",
            "%",
            "-",
            "[",
            "{",
            "(",
            ",",
            ":",
            "0",
            "e999999999",
            "e-99999",
            "2147483648",
            "9223372036854775807",
            "é",
            "İ",
            "Σ",
            "\u0301\u0316",
            "٣",
            "😀",
            "\u2028");
    private static final int[] LENGTHS = {0, 1, -1, 0xFFFF, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private final Random random = new Random(SEED);
    private final List<byte[]> samples;
    private Predicate<Throwable> isRefusal = thrown -> false;
    private List<byte[]> included = List.of();
    private long bytesPerByte = 2_000;
    private volatile byte[] input = {};

    private Fuzz(List<byte[]> samples) {
        this.samples = samples;
    }

    public static Fuzz of(byte[]... samples) {
        return new Fuzz(List.of(samples));
    }

    public static Fuzz of(String... samples) {
        return new Fuzz(Stream.of(samples).map(sample -> sample.getBytes(UTF_8)).toList());
    }

    /** Without this, the parser may throw nothing. A subclass is no refusal. */
    public Fuzz refusedWith(Class<? extends RuntimeException> type) {
        isRefusal = thrown -> thrown.getClass() == type;
        return this;
    }

    /** Inputs that are rare among the damaged ones, and are tried as they are. */
    public Fuzz including(String... inputs) {
        included = Stream.of(inputs).map(one -> one.getBytes(UTF_8)).toList();
        return this;
    }

    /** Raises the cap on what may be allocated for each byte of input. */
    public Fuzz allocating(long bytes) {
        bytesPerByte = bytes;
        return this;
    }

    public void text(Consumer<String> parser) {
        bytes(bytes -> parser.accept(new String(bytes, UTF_8)));
    }

    public void bytes(Consumer<byte[]> parser) {
        samples.forEach(parser);
        // The caps are checked afterwards, so a parser that never returns needs a limit of its own.
        assertTimeoutPreemptively(
                Duration.ofSeconds(90).plusMillis(TRIES),
                () -> {
                    for (byte[] one : included) {
                        input = one;
                        check(parser);
                    }
                    for (int i = 0; i < TRIES; i++) {
                        input = sample();
                        do {
                            input = damaged(input);
                        } while (random.nextBoolean());
                        check(parser);
                    }
                },
                this::describe);
    }

    private void check(Consumer<byte[]> parser) {
        long cpu = THREADS.getCurrentThreadCpuTime();
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        try {
            parser.accept(input);
        } catch (RuntimeException | Error thrown) {
            if (!isRefusal.test(thrown)) {
                throw new AssertionError(Texts.clip(thrown.toString(), 500) + " for " + describe(), thrown);
            }
            // A setting is quoted whole, for the person who wrote it.
            int maxLength = thrown instanceof SettingException ? Integer.MAX_VALUE : 2_001;
            assertThat(thrown.getMessage())
                    .as(this::describe)
                    .hasSizeBetween(10, maxLength)
                    .doesNotContainPattern(INTERNAL_ERROR);
        }
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - allocated)
                .as(() -> "bytes allocated for " + describe())
                .isLessThan((32 << 20) + bytesPerByte * input.length);
        assertThat(Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - cpu))
                .as(this::describe)
                .isLessThan(MAX_CPU);
    }

    private byte[] damaged(byte[] valid) {
        int from = random.nextInt(valid.length + 1);
        int to = Math.min(valid.length, from + random.nextInt(6));
        byte[] token = TOKENS.get(random.nextInt(TOKENS.size())).getBytes(UTF_8);
        byte[] other = sample();
        int start = random.nextInt(other.length);
        byte[] piece = Arrays.copyOfRange(other, start, Math.min(other.length, start + 1 + random.nextInt(8)));
        return switch (random.nextInt(8)) {
            case 0 -> Arrays.copyOf(valid, from);
            case 1 -> replaced(valid, from, to, token, 0);
            case 2 -> replaced(valid, from, Math.min(valid.length, from + 1), new byte[] {(byte) random.nextInt()}, 1);
            case 3 ->
                replaced(
                        valid,
                        from,
                        Math.min(valid.length, from + 4),
                        ByteBuffer.allocate(4)
                                .putInt(LENGTHS[random.nextInt(LENGTHS.length)])
                                .array(),
                        1);
            case 4 -> replaced(valid, from, to, piece, 1);
            case 5, 6 -> replaced(valid, from, from, token, 1);
            default -> {
                byte[] unit = random.nextBoolean() ? piece : token;
                yield replaced(valid, from, from, unit, (random.nextInt(8) == 0 ? LARGE : 300) / unit.length);
            }
        };
    }

    private static byte[] replaced(byte[] bytes, int from, int to, byte[] with, int times) {
        ByteBuffer result = ByteBuffer.allocate(bytes.length - (to - from) + with.length * times)
                .put(bytes, 0, from);
        for (int i = 0; i < times; i++) {
            result.put(with);
        }
        return result.put(bytes, to, bytes.length - to).array();
    }

    private byte[] sample() {
        return samples.get(random.nextInt(samples.size()));
    }

    /** Long runs are shown once. */
    private String describe() {
        String text = new String(input, UTF_8).replaceAll("(?s)(.{1,8}?)\\1{20,}+", "<$1...>");
        return "seed " + SEED + ", " + input.length + " bytes: " + JsonText.PROVIDER.createValue(Texts.clip(text, 500));
    }
}
