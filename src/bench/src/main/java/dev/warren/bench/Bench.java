package dev.warren.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Runs the chosen trials, a stage at a time. A stage's trials take turns, so that a slow minute hits them alike. */
public final class Bench {
    private final Options options;
    private final BenchEnvironment env;
    private final Results results;
    private final Set<Trial> failed = new HashSet<>();

    private Bench(Options options, BenchEnvironment env) {
        this.options = options;
        this.env = env;
        this.results = new Results(env.describe());
    }

    public static void main(String[] args) throws Exception {
        Options options = Options.parse(args);
        Path output = Files.createDirectories(options.output());
        Bench bench = new Bench(options, new BenchEnvironment(options));
        for (List<Trial> stage : Plan.stages(options.scenarios())) {
            bench.run(stage);
        }
        System.out.println("\n" + bench.results.markdown() + "\nThe table, the chart and the logs are in " + output);
        System.exit(bench.failed.isEmpty() ? 0 : 1);
    }

    /** Rounds up to 0 are warm-ups. */
    private void run(List<Trial> stage) throws IOException {
        int warmUps = stage.stream().mapToInt(options::warmUps).max().orElse(0);
        int runs = stage.stream().mapToInt(options::runs).max().orElse(0);
        for (int round = 1 - warmUps; round <= runs; round++) {
            for (Trial trial : stage) {
                if (round > -options.warmUps(trial) && round <= options.runs(trial) && !failed.contains(trial)) {
                    run(trial, round);
                    Files.writeString(options.output().resolve("results.md"), results.markdown());
                    Files.writeString(options.output().resolve("results.svg"), Chart.svg(results));
                }
            }
        }
    }

    private void run(Trial trial, int round) {
        String heading = round > 0 ? "run " + round : "warm-up";
        try {
            Contender contender = env.contender(trial.product(), trial.queue());
            Map<Figure, Double> figures = new TreeMap<>(
                    options.profile() && round == options.runs(trial)
                            ? new Profiler(env).record(trial, contender)
                            : trial.work().run(env, contender));
            figures.forEach((figure, value) -> System.out.printf(
                    "%tT  %-8s %-62s %9s %s%n",
                    LocalDateTime.now(ZoneId.systemDefault()),
                    heading,
                    figure.label,
                    Results.number(value),
                    figure.unit));
            if (round > 0) {
                figures.forEach(results::add);
            }
        } catch (Exception e) {
            System.out.println(heading + " " + trial.name() + " FAILED: " + e);
            results.fail(trial.name() + ": " + e);
            failed.add(trial);
        }
    }
}
