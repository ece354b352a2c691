package dev.warren.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The command line. */
public final class Options {
    static final Path ROOT = Path.of(System.getProperty("bench.root"));
    static final Path SCRATCH = Path.of(System.getProperty("bench.scratch"));

    private static final String USAGE = """
            Usage: ./warren bench [SCENARIO...] [OPTION...]

              --runs N         Counted runs (default: 3).
              --warm-ups N     Runs that come first and do not count (default: up to 5, by trial).
              --scale X        Multiplies every number of messages (default: 1).
              --profile        Record each trial's last run with Flight Recorder and pg_stat_statements.
              --random-ids     Give AMQP messages random ids, and not time-ordered ones.
              --peer-batch N   The peers' batch size (default: 250).
              --jvm FLAG       One more flag for Warren's JVM and the peers'. May be repeated.
              --set KEY=VALUE  One more line in Warren's settings. May be repeated.

            Scenarios (default: comparison): %s
            docs/performance.md describes them.""".formatted(String.join(", ", Plan.names()));

    final List<String> jvmFlags = new ArrayList<>(List.of("-Xmx1g"));
    final List<String> settings = new ArrayList<>();
    private final List<String> scenarios = new ArrayList<>();
    private int runs = 3;
    private int warmUps = -1;
    private double scale = 1;
    private int peerBatch = 250;
    private boolean profile;
    private boolean randomIds;

    private Options() {}

    /** Only checks the command line, so that the launcher starts no service for a wrong one. */
    public static void main(String[] args) {
        try {
            parse(args);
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

    int runs() {
        return runs;
    }

    int runs(Trial trial) {
        return trial.repeated() ? runs : 1;
    }

    int warmUps(Trial trial) {
        return warmUps < 0 || trial.warmUps() == 0 ? trial.warmUps() : warmUps;
    }

    /** Never so few that a rate cannot be taken. */
    int scaled(int count) {
        return Math.max(6, (int) Math.round(count * scale));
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
        return "Scale %s, %s ids, peers' batches of %d, JVM flags `%s`, %s%s."
                .formatted(
                        scale,
                        randomIds ? "random" : "time-ordered",
                        peerBatch,
                        String.join(" ", jvmFlags),
                        settings.isEmpty() ? "default settings" : "settings " + settings,
                        profile ? ", profiled" : "");
    }
}
