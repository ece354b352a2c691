package dev.warren.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The counted runs so far, and their tables. */
final class Results {
    private final String conditions;
    private final Map<Figure, List<Double>> sortedRuns = new EnumMap<>(Figure.class);
    private final List<String> failures = new ArrayList<>();

    Results(String conditions) {
        this.conditions = conditions;
    }

    void add(Figure figure, double value) {
        List<Double> runs = sortedRuns.computeIfAbsent(figure, first -> new ArrayList<>());
        runs.add(value);
        Collections.sort(runs);
    }

    void fail(String why) {
        failures.add(why);
    }

    boolean has(Figure figure) {
        return sortedRuns.containsKey(figure);
    }

    double median(Figure figure) {
        List<Double> runs = runs(figure);
        return (runs.get(runs.size() / 2) + runs.get((runs.size() - 1) / 2)) / 2;
    }

    double least(Figure figure) {
        return Collections.min(runs(figure));
    }

    double most(Figure figure) {
        return Collections.max(runs(figure));
    }

    String markdown() {
        StringBuilder text = new StringBuilder(conditions + "\n\n");
        text.append(row("Work", "Median", "Range", "Unit", "Runs")).append(row("---", "---:", "---:", "---", "---:"));
        sortedRuns.forEach((figure, runs) -> text.append(row(
                figure.label,
                number(median(figure)),
                number(least(figure)) + " to " + number(most(figure)),
                figure.unit,
                Integer.toString(runs.size()))));
        String targets =
                Target.ALL.stream().flatMap(target -> target.row(this).stream()).collect(Collectors.joining());
        if (!targets.isEmpty()) {
            text.append('\n').append(row("Work", "Against", "Measured", "Target", "Reached"));
            text.append(row("---", "---", "---:", "---", "---")).append(targets);
        }
        failures.forEach(why -> text.append("\n**Failed:** ").append(why).append('\n'));
        return text.toString();
    }

    static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    static String number(double value) {
        return String.format(
                Locale.ROOT, Math.abs(value) >= 100 ? "%,.0f" : Math.abs(value) >= 10 ? "%.1f" : "%.2f", value);
    }

    private List<Double> runs(Figure figure) {
        return sortedRuns.getOrDefault(figure, List.of());
    }
}
