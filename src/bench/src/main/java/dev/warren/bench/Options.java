package dev.warren.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The command line. */
public final class Options {
    static final Path ROOT = Path.of(System.getProperty("bench.root"));
    static final Path SCRATCH = Path.of(System.getProperty("bench.scratch"));
    static final Path SERVER = Path.of(System.getProperty("bench.server"));
    static final Path BUILT = SERVER.resolve("driver");

    private static final int MAX_BACKLOG_BYTES = 200_000_000;

    private static final String USAGE = """
            Usage: ./warren bench [SCENARIO...] [OPTION...]

              --runs N         Counted runs (default: 3).
              --long-runs N    Counted runs of the extras and of the first minute (default: 1).
              --warm-ups N     Runs that come first and do not count (default: up to 5, by trial).
              --scale X        Multiplies every number of messages, and the times after a start (default: 1).
              --profile        Record each trial's last run with Flight Recorder and pg_stat_statements.
              --random-ids     Give AMQP messages random ids, and not time-ordered ones.
              --body-size N    The bytes of an order (default: 250). Larger ones come in smaller backlogs.
              --queues N       Spread each trial's messages over N queues, each with its own workers (default: 1).
              --peer-batch N   The peers' batch size (default: 250).
              --jvm FLAG       One more flag for Warren's JVM and the peers'. May be repeated.
              --set KEY=VALUE  Adds or replaces one of Warren's settings. May be repeated.

            Scenarios (default: comparison): %s
            docs/performance.md describes them.""".formatted(String.join(", ", Plan.names()));

    private final List<String> jvmFlags = new ArrayList<>(List.of("-Xmx1g"));
    final List<String> settings = new ArrayList<>();
    private final List<String> scenarios = new ArrayList<>();
    private int runs = 3;
    private int longRuns = 1;
    private int bodyBytes = Orders.USUAL_BYTES;
    private int queueCount = 1;
    private int warmUps = -1;
    private double scale = 1;
    private int peerBatch = 250;
    private boolean profile;
    private boolean randomIds;

    private Options() {}

    /** Checks the command line before the launcher starts any service, and tells it which products to build. */
    public static void main(String[] args) throws IOException {
        try {
            Files.write(
                    SCRATCH.resolve("products"),
                    parse(args).trials().stream()
                            .map(trial -> trial.product().name())
                            .toList());
        } catch (IllegalArgumentException e) {
            System.err.println("warren: " + e.getMessage() + "\n" + USAGE);
            System.exit(2);
        }
    }

    static Options parse(String[] args) {
        Options options = new Options();
        Iterator<String> words = List.of(args).iterator();
        while (words.hasNext()) {
            String word = words.next();
            switch (word) {
                case "--help" -> System.out.println(USAGE);
                case "--runs" -> options.runs = Integer.parseInt(value(word, words, "[1-9]\\d{0,3}"));
                case "--long-runs" -> options.longRuns = Integer.parseInt(value(word, words, "[1-9]\\d{0,3}"));
                case "--body-size" -> options.bodyBytes = Integer.parseInt(value(word, words, "[1-9]\\d{2,5}"));
                case "--queues" -> options.queueCount = Integer.parseInt(value(word, words, "[1-9]\\d?"));
                case "--warm-ups" -> options.warmUps = Integer.parseInt(value(word, words, "\\d{1,4}"));
                case "--scale" -> options.scale = Double.parseDouble(value(word, words, "(?=.*[1-9])\\d{0,2}\\.?\\d+"));
                case "--peer-batch" -> options.peerBatch = Integer.parseInt(value(word, words, "[1-9]\\d{0,3}"));
                case "--profile" -> options.profile = true;
                case "--random-ids" -> options.randomIds = true;
                case "--jvm" -> options.jvmFlags.add(value(word, words, "-\\S+"));
                case "--set" -> options.settings.add(value(word, words, ".+=.*"));
                default -> options.scenarios.add(scenario(word));
            }
        }
        if ((options.queueCount > 1 || options.bodyBytes != Orders.USUAL_BYTES)
                && options.trials().stream()
                        .anyMatch(trial -> !trial.scenarios().contains(Plan.COMPARISON))) {
            throw new IllegalArgumentException("The extras take neither --queues nor --body-size.");
        }
        return options;
    }

    private static String value(String option, Iterator<String> words, String pattern) {
        String value = words.hasNext() ? words.next() : "";
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException(option + " cannot be '" + value + "'.");
        }
        return value;
    }

    private static String scenario(String word) {
        if (!Plan.names().contains(word)) {
            throw new IllegalArgumentException("There is no scenario or option '" + word + "'.");
        }
        return word;
    }

    List<String> scenarios() {
        return scenarios.isEmpty() ? List.of(Plan.COMPARISON) : scenarios;
    }

    Path output() {
        String name = String.join("+", scenarios());
        return ROOT.resolve("target/bench").resolve(name.substring(0, Math.min(name.length(), 100)));
    }

    List<Trial> trials() {
        return Plan.stages(scenarios()).stream().flatMap(List::stream).toList();
    }

    int runs(Trial trial) {
        return trial.isLong() ? longRuns : runs;
    }

    /** A trial that mostly waits has one warm-up or none, and gains nothing from more. */
    int warmUps(Trial trial) {
        return warmUps < 0 ? trial.warmUps() : trial.warmUps() < 2 ? Math.min(warmUps, trial.warmUps()) : warmUps;
    }

    /** Never so few that a rate cannot be taken. */
    int scaled(int count) {
        int most = bodyBytes > Orders.USUAL_BYTES ? MAX_BACKLOG_BYTES / bodyBytes : count;
        return Math.max(6, (int) Math.round(Math.min(count, most) * scale));
    }

    Duration scaled(Duration time) {
        return Duration.ofMillis(Math.max(200, Math.round(time.toMillis() * scale)));
    }

    int bodyBytes() {
        return bodyBytes;
    }

    int queueCount() {
        return queueCount;
    }

    /** The queue and, if it is that of a chosen trial, its copies. */
    List<String> queues(String queue) {
        boolean chosen = trials().stream().anyMatch(trial -> trial.queue().equals(queue));
        return IntStream.rangeClosed(1, chosen ? queueCount : 1)
                .mapToObj(n -> n == 1 ? queue : queue + "-" + n)
                .toList();
    }

    List<String> jvmFlags() {
        return profile
                ? Stream.concat(jvmFlags.stream(), Profiler.JVM_FLAGS.stream()).toList()
                : jvmFlags;
    }

    int peerBatch() {
        return peerBatch;
    }

    boolean profile() {
        return profile;
    }

    boolean randomIds() {
        return randomIds;
    }

    @Override
    public String toString() {
        return "Scale %s, bodies of %d bytes in %s, %s ids, peers' batches of %d, JVM flags `%s`, %s%s."
                .formatted(
                        scale,
                        bodyBytes,
                        queueCount == 1 ? "one queue" : queueCount + " queues",
                        randomIds ? "random" : "time-ordered",
                        peerBatch,
                        String.join(" ", jvmFlags),
                        settings.isEmpty() ? "default settings" : "settings " + settings,
                        profile ? ", profiled" : "");
    }
}
