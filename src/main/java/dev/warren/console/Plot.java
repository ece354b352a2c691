package dev.warren.console;

import dev.warren.config.Durations;
import dev.warren.message.JsonText;
import dev.warren.operations.Charts;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A series laid out over its whole span, so that a time with no sample shows as a gap and not as a line. */
final class Plot {
    static final List<String> SPANS = List.of("5m", "15m", "1h", "6h", "24h");

    private final long step;
    private final long[] times;
    private final Map<Long, Charts.Point> points;

    Plot(Charts.Series series, Duration span) {
        step = series.stepSeconds();
        long end = Instant.now().getEpochSecond() / step * step;
        times = LongStream.iterate(end - span.toSeconds() / step * step, time -> time < end, time -> time + step)
                .toArray();
        points = series.items().stream()
                .collect(Collectors.toMap(point -> point.at().getEpochSecond(), point -> point));
    }

    static Duration span(Visit visit) {
        return Durations.parse(spanWord(visit))
                .orElseThrow(() -> new Refusal(400, "The span must be a duration, such as 15m or 6h."));
    }

    static String spanWord(Visit visit) {
        return visit.text("span").isBlank() ? "15m" : visit.text("span");
    }

    String step() {
        return Durations.format(Duration.ofSeconds(step));
    }

    /** As charts.js reads it. */
    String throughput() {
        return chart(
                line("handled", "accent", Charts.Point::processed),
                line("failed attempts", "bad", Charts.Point::failed));
    }

    String backlog() {
        return chart(line("ready", "accent", point -> (double) point.ready()));
    }

    /** An SVG path of the handling rate, in a box of 100 by 20 whose floor is zero. */
    String sparkline() {
        double top = Math.max(
                1,
                points.values().stream()
                        .mapToDouble(Charts.Point::processed)
                        .max()
                        .orElse(0));
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < times.length; i++) {
            Charts.Point point = points.get(times[i]);
            if (point != null) {
                String pen = i > 0 && points.containsKey(times[i - 1]) ? "L" : "M";
                path.append(String.format(
                        Locale.ROOT, "%s%.1f %.1f", pen, 100.0 * i / times.length, 20 - 20 * point.processed() / top));
            }
        }
        return path.toString();
    }

    private String chart(JsonObjectBuilder... lines) {
        JsonArrayBuilder all = JsonText.PROVIDER.createArrayBuilder();
        Stream.of(lines).forEach(all::add);
        return JsonText.PROVIDER
                .createObjectBuilder()
                .add(
                        "times",
                        JsonText.PROVIDER.createArrayBuilder(
                                LongStream.of(times).boxed().toList()))
                .add("lines", all)
                .build()
                .toString();
    }

    private JsonObjectBuilder line(String label, String colour, ToDoubleFunction<Charts.Point> figure) {
        JsonArrayBuilder values = JsonText.PROVIDER.createArrayBuilder();
        for (long time : times) {
            Charts.Point point = points.get(time);
            values.add(point == null ? JsonValue.NULL : JsonText.PROVIDER.createValue(figure.applyAsDouble(point)));
        }
        return JsonText.PROVIDER
                .createObjectBuilder()
                .add("label", label)
                .add("colour", colour)
                .add("values", values);
    }
}
