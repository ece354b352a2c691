package dev.warren.chaos;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** One figure of a soak, sampled at even intervals. It is flat if the last quarter's mean is near the third quarter's. */
record Trend(String name, Tolerance tolerance, List<Double> samples) {
    /** What grows evenly from nothing is 40% larger in the last quarter than in the third. */
    enum Tolerance {
        HEAP(0.03, 0),
        COUNT(0.03, 3),
        /** In KiB. A vacuum makes room in steps. */
        SIZE(0.15, 128),
        /** The only one that may not fall either. */
        RATE(0.05, 0),
        /** For rows that are kept for longer than a soak lasts. */
        UNCHECKED(0, Double.POSITIVE_INFINITY);

        private final double share;
        private final double amount;

        Tolerance(double share, double amount) {
            this.share = share;
            this.amount = amount;
        }
    }

    boolean isFlat() {
        double growth = mean(4) - mean(3);
        return (tolerance == Tolerance.RATE ? Math.abs(growth) : growth)
                <= tolerance.share * mean(3) + tolerance.amount;
    }

    private double mean(int quarter) {
        return samples.subList(samples.size() * (quarter - 1) / 4, samples.size() * quarter / 4).stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .orElseThrow();
    }

    /** Leaves out the sizes that never changed. */
    static void print(List<Trend> trends, PrintStream out) {
        out.printf("%n%-42s %9d %9d %9d %9d%n", "Mean of quarter", 1, 2, 3, 4);
        for (Trend trend : trends) {
            if (trend.tolerance != Tolerance.SIZE
                    || trend.samples.stream().distinct().count() > 1) {
                String verdict =
                        trend.tolerance == Tolerance.UNCHECKED ? "kept longer" : trend.isFlat() ? "flat" : "NOT FLAT";
                out.printf(
                        Locale.ROOT,
                        "%-42s %9.1f %9.1f %9.1f %9.1f  %s%n",
                        trend.name,
                        trend.mean(1),
                        trend.mean(2),
                        trend.mean(3),
                        trend.mean(4),
                        verdict);
            }
        }
    }
}
