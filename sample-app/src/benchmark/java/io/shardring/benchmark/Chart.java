package io.shardring.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Map;

/** Draws ratios as SVG bars that start at 1, on a logarithmic scale. Its colours suit light and dark pages. */
final class Chart {
    private static final int WIDTH = 640;
    private static final int LABELS_END = 150;
    private static final int PLOT_START = 200;
    private static final int PLOT_WIDTH = 390;
    private static final int TOP = 48;
    private static final int ROW = 20;

    private final StringBuilder svg = new StringBuilder();
    // The ends of the scale, as powers of two.
    private final int lowest;
    private final int highest;

    private Chart(Map<String, Double> ratios) {
        DoubleSummaryStatistics powers =
                ratios.values().stream().mapToDouble(Chart::log2).summaryStatistics();
        lowest = (int) Math.min(-1, Math.floor(powers.getMin()));
        highest = (int) Math.max(1, Math.ceil(powers.getMax()));
    }

    /** Takes Shardring's rate over the best peer's, by workload. */
    static void write(Map<String, Double> ratios, Path file) {
        if (ratios.isEmpty()) {
            throw new BenchmarkException("-Dchart needs a workload with rates of both Shardring and a peer.");
        }
        try {
            Files.writeString(file, new Chart(ratios).draw(ratios));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String draw(Map<String, Double> ratios) {
        int bottom = TOP + ROW * ratios.size();
        String title = "Shardring's rate, as a multiple of the fastest peer's";
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' viewBox='0 0 %d %d' role='img'"
                        + " font-family='sans-serif' font-size='13' fill='#777' text-anchor='middle'>",
                WIDTH, WIDTH, bottom + 4);
        add("<title>%s</title><text x='%d' y='16' font-weight='bold'>%s</text>", title, WIDTH / 2, title);
        for (int power = lowest; power <= highest; power++) {
            String label = power < 0 ? "1/" + (1 << -power) : String.valueOf(1 << power);
            add("<text x='%.0f' y='%d'>%s</text>", position(power), TOP - 8, label);
            add(
                    "<path d='M%.0f %dV%d' stroke='#777' opacity='%s'/>",
                    position(power), TOP - 3, bottom, power == 0 ? "1" : ".25");
        }
        int top = TOP;
        for (Map.Entry<String, Double> row : ratios.entrySet()) {
            bar(row.getKey(), row.getValue(), top);
            top += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    private void bar(String name, double ratio, int top) {
        boolean ahead = ratio >= 1;
        double end = position(log2(ratio));
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LABELS_END, top + 14, name);
        add(
                "<path d='M%.0f %dH%.0f' stroke='%s' stroke-width='14'/>",
                position(0), top + 10, end, ahead ? "#2f81d6" : "#d2691e");
        add("<text x='%.0f' y='%d'>%.2f</text>", end + (ahead ? 22 : -22), top + 14, ratio);
    }

    private double position(double power) {
        return PLOT_START + PLOT_WIDTH * (power - lowest) / (highest - lowest);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private static double log2(double ratio) {
        return Math.log(ratio) / Math.log(2);
    }
}
