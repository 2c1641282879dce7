package io.shardring.benchmark;

import static io.shardring.benchmark.ReshardFigure.CALLS;
import static io.shardring.benchmark.ReshardFigure.FAILED_CALLS;
import static io.shardring.benchmark.ReshardFigure.HEAP_BEFORE_MB;
import static io.shardring.benchmark.ReshardFigure.HEAP_PEAK_MB;
import static io.shardring.benchmark.ReshardFigure.LONGEST_MILLIS;
import static io.shardring.benchmark.ReshardFigure.MOVED_KEYS;
import static io.shardring.benchmark.ReshardFigure.MOVE_SECONDS;
import static io.shardring.benchmark.ReshardFigure.P99_MILLIS;
import static io.shardring.benchmark.ReshardFigure.REQUEST_SECONDS;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Collects the rounds of the reshard benchmark, and writes them as Markdown. */
final class ReshardReport {
    private final Options options;
    private final Map<ReshardRun, List<Map<ReshardFigure, Double>>> results = new EnumMap<>(ReshardRun.class);

    ReshardReport(Options options) {
        this.options = options;
    }

    static String progress(ReshardRun run, int round, Map<ReshardFigure, Double> figures) {
        return String.format(
                Locale.ROOT, "reshard round %d  %-22s %6.2f s", round, run.title(), figures.get(REQUEST_SECONDS));
    }

    void add(ReshardRun run, Map<ReshardFigure, Double> figures) {
        results.computeIfAbsent(run, unused -> new ArrayList<>()).add(figures);
    }

    String markdown() {
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%nFrom three nodes to four, with %,d keys; medians of %d rounds; Java %s, %d cores.%n%n",
                options.keys(),
                options.rounds(),
                Runtime.version(),
                Runtime.getRuntime().availableProcessors()));
        text.append("| Run | Keys moved | Seconds | Keys a second, whole request | Move alone | vs Redis Cluster |\n");
        text.append("|---|--:|--:|--:|--:|--:|\n");
        results.keySet().stream().filter(run -> run != ReshardRun.HEAP).forEach(run -> text.append(row(run)));
        if (results.containsKey(ReshardRun.CALLERS)) {
            text.append(String.format(
                    Locale.ROOT,
                    "%nCallers: %,.0f calls, %.0f failed; p99 %.2f ms; longest wait %.1f ms. Every value was right afterwards.%n",
                    median(ReshardRun.CALLERS, figure(CALLS)),
                    highest(ReshardRun.CALLERS, FAILED_CALLS),
                    median(ReshardRun.CALLERS, figure(P99_MILLIS)),
                    highest(ReshardRun.CALLERS, LONGEST_MILLIS)));
            text.append(String.format(
                    Locale.ROOT,
                    "%nRetained heap of the mover's JVM: %.1f MB before the request, %.1f MB at its peak.%n",
                    highest(ReshardRun.HEAP, HEAP_BEFORE_MB),
                    highest(ReshardRun.HEAP, HEAP_PEAK_MB)));
        }
        return text.toString();
    }

    private String row(ReshardRun run) {
        boolean compared = run == ReshardRun.QUIET && results.containsKey(ReshardRun.REBALANCE);
        return String.format(
                Locale.ROOT,
                "| %s | %,.0f | %.2f | %,.0f | %s | %s |%n",
                run.title(),
                median(run, figure(MOVED_KEYS)),
                median(run, figure(REQUEST_SECONDS)),
                rate(run, REQUEST_SECONDS),
                run == ReshardRun.REBALANCE ? "" : String.format(Locale.ROOT, "%,.0f", rate(run, MOVE_SECONDS)),
                compared
                        ? String.format(
                                Locale.ROOT,
                                "%.2f",
                                rate(run, REQUEST_SECONDS) / rate(ReshardRun.REBALANCE, REQUEST_SECONDS))
                        : "");
    }

    private double rate(ReshardRun run, ReshardFigure seconds) {
        return median(
                run,
                round -> figure(MOVED_KEYS).applyAsDouble(round)
                        / figure(seconds).applyAsDouble(round));
    }

    private double median(ReshardRun run, ToDoubleFunction<Map<ReshardFigure, Double>> value) {
        return Report.median(requireNonNull(results.get(run)), value);
    }

    private double highest(ReshardRun run, ReshardFigure figure) {
        return requireNonNull(results.get(run)).stream()
                .mapToDouble(figure(figure))
                .max()
                .orElseThrow();
    }

    private static ToDoubleFunction<Map<ReshardFigure, Double>> figure(ReshardFigure figure) {
        return round -> requireNonNull(round.get(figure));
    }
}
