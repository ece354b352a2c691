package dev.warren.console;

import dev.warren.config.Durations;
import dev.warren.store.QueueTable;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A series laid out over its whole span, so that a time with no sample shows as a gap and not as a line. */
final class Plot {
    static final List<String> SPANS = List.of("5m", "15m", "1h", "6h", "24h");

    private static final Jsonb JSON = JsonbBuilder.create();

    private final long step;
    private final long[] times;
    private final Map<Long, QueueTable.Point> points;

    Plot(QueueTable.Series series, Duration span) {
        step = series.stepSeconds();
        long end = Instant.now().getEpochSecond() / step * step;
        times = LongStream.iterate(end - span.toSeconds() / step * step, time -> time < end, time -> time + step)
                .toArray();
        points = series.items().stream()
                .collect(Collectors.toMap(point -> point.at().getEpochSecond(), point -> point));
    }

    String step() {
        return Durations.format(Duration.ofSeconds(step));
    }

    /** As charts.js reads it. */
    String throughput() {
        return chart(
                line("handled", "accent", QueueTable.Point::processed),
                line("failed attempts", "bad", QueueTable.Point::failed));
    }

    String backlog() {
        return chart(line("ready", "accent", QueueTable.Point::ready));
    }

    /** An SVG path of the handling rate, in a box of 100 by 20 whose floor is zero. */
    String sparkline() {
        double top = Math.max(
                1,
                points.values().stream()
                        .mapToDouble(QueueTable.Point::processed)
                        .max()
                        .orElse(0));
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < times.length; i++) {
            QueueTable.Point point = points.get(times[i]);
            if (point != null) {
                String pen = i > 0 && points.containsKey(times[i - 1]) ? "L" : "M";
                path.append(String.format(
                        Locale.ROOT, "%s%.1f %.1f", pen, 100.0 * i / times.length, 20 - 20 * point.processed() / top));
            }
        }
        return path.toString();
    }

    private String chart(Map<?, ?>... lines) {
        return JSON.toJson(Map.of("times", times, "lines", lines));
    }

    private Map<String, ?> line(String label, String colour, Function<QueueTable.Point, Number> figure) {
        Object[] values = LongStream.of(times)
                .mapToObj(points::get)
                .map(point -> point == null ? null : figure.apply(point))
                .toArray();
        return Map.of("label", label, "colour", colour, "values", values);
    }
}
