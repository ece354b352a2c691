package dev.warren.bench;

import java.util.List;
import java.util.Locale;

/** The rates as bars, each with the range of its runs. Every panel has its own scale. */
final class Chart {
    private record Panel(String title, List<Figure> figures) {}

    private static final List<Panel> PANELS = List.of(
            new Panel(
                    "Orders from queue to table, messages a second",
                    List.of(
                            Figure.NO_OP,
                            Figure.BY_HAND,
                            Figure.SQL,
                            Figure.JPA_GROUP,
                            Figure.SPRING_BATCH,
                            Figure.CHANNEL_GROUP,
                            Figure.JPA,
                            Figure.CHANNEL,
                            Figure.SPRING,
                            Figure.QUARKUS)),
            new Panel(
                    "Confirmed publishes on 64 connections, messages a second",
                    List.of(Figure.HTTP, Figure.HTTP_SPRING, Figure.HTTP_RABBITMQ)));

    private static final int ROW = 28;
    private static final int BARS_FROM = 340;
    private static final int LONGEST_BAR = 380;

    private Chart() {}

    static String svg(Results results) {
        StringBuilder shapes = new StringBuilder();
        int y = 0;
        for (Panel panel : PANELS) {
            List<Figure> figures = panel.figures().stream().filter(results::has).toList();
            if (!figures.isEmpty()) {
                y += ROW;
                shapes.append("<text x='12' y='" + y + "' font-weight='bold'>" + panel.title() + "</text>\n");
                double scale = LONGEST_BAR
                        / figures.stream().mapToDouble(results::most).max().orElseThrow();
                for (Figure figure : figures) {
                    y += ROW;
                    shapes.append(bar(results, figure, scale, y));
                }
                y += ROW / 2;
            }
        }
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' width='800' height='%d' font-family='sans-serif' font-size='13'>
                <title>Medians, with the range of the runs</title>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """, y + ROW / 4, shapes);
    }

    private static String bar(Results results, Figure figure, double scale, int y) {
        double end = results.most(figure) * scale;
        return String.format(
                Locale.ROOT,
                """
                <g transform='translate(%d %d)'>
                  <text x='-10' text-anchor='end'>%s</text>
                  <rect y='-14' width='%.1f' height='19' fill='%s'/>
                  <path d='M%.1f -9v9m0 -4.5H%.1fm0 -4.5v9' fill='none' stroke='black'/>
                  <text x='%.1f'>%s</text>
                </g>
                """,
                BARS_FROM,
                y,
                figure.label,
                results.median(figure) * scale,
                figure.label.startsWith("Warren") ? "#e08a3c" : "#aab4be",
                results.least(figure) * scale,
                end,
                end + 8,
                Results.number(results.median(figure)));
    }
}
