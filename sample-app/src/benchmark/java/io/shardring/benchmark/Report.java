package io.shardring.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Collects the rounds, and writes their medians as Markdown. */
final class Report {
    private final Options options;
    private final Map<Workload, Map<Contender, List<Measurement>>> results = new LinkedHashMap<>();

    Report(Options options) {
        this.options = options;
    }

    static String progress(Workload workload, Contender contender, int round, Measurement measurement) {
        return String.format(
                Locale.ROOT,
                "%-17s round %d  %-13s %,12.0f %s/s",
                workload.name(),
                round,
                contender.title(),
                measurement.rate(),
                workload.unit());
    }

    void add(Workload workload, Contender contender, Measurement measurement) {
        results.computeIfAbsent(workload, unused -> new EnumMap<>(Contender.class))
                .computeIfAbsent(contender, unused -> new ArrayList<>())
                .add(measurement);
    }

    String markdown() {
        if (results.isEmpty()) {
            return "";
        }
        String heading = String.format(
                Locale.ROOT,
                "%nMedians of %d rounds of %s s; Java %s, %d cores.%n",
                options.rounds(),
                options.turn().toMillis() / 1e3,
                Runtime.version(),
                Runtime.getRuntime().availableProcessors());
        return heading + "\nRate a second, +- half the range of the rounds:\n\n" + rates()
                + "\np99 of one call, in milliseconds:\n\n" + latencies();
    }

    private String rates() {
        StringBuilder table = header(List.of("Workload", "Unit"), List.of("vs best peer", "vs one Redis"));
        results.forEach((workload, rounds) -> table.append(row(
                List.of(workload.name(), workload.unit()),
                cells(rounds, Report::rate),
                List.of(ratio(rounds, Contender::isShardingPeer), ratio(rounds, Contender.SINGLE::equals)))));
        return table.toString();
    }

    private String latencies() {
        StringBuilder table = header(List.of("Workload"), List.of());
        results.forEach((workload, rounds) ->
                table.append(row(List.of(workload.name()), cells(rounds, Report::p99), List.of())));
        return table.toString();
    }

    private StringBuilder header(List<String> labels, List<String> ratios) {
        List<String> titles =
                options.contenders().stream().map(Contender::title).toList();
        return new StringBuilder(row(labels, titles, ratios))
                .append("|---".repeat(labels.size()))
                .append("|--:".repeat(titles.size() + ratios.size()))
                .append("|\n");
    }

    private static String row(List<String> labels, List<String> figures, List<String> ratios) {
        return Stream.of(labels, figures, ratios).flatMap(List::stream).collect(joining(" | ", "| ", " |\n"));
    }

    private List<String> cells(Map<Contender, List<Measurement>> rounds, Function<List<Measurement>, String> cell) {
        return options.contenders().stream()
                .map(rounds::get)
                .map(measurements -> measurements == null ? "" : cell.apply(measurements))
                .toList();
    }

    static String rate(List<Measurement> rounds) {
        double median = median(rounds, Measurement::rate);
        DoubleSummaryStatistics rates =
                rounds.stream().mapToDouble(Measurement::rate).summaryStatistics();
        return String.format(Locale.ROOT, "%,.0f +-%.0f%%", median, 50 * (rates.getMax() - rates.getMin()) / median);
    }

    private static String p99(List<Measurement> rounds) {
        return String.format(Locale.ROOT, "%.2f", median(rounds, round -> (double) round.p99Nanos()) / 1e6);
    }

    /** Our rate over that of the fastest of the others. */
    static String ratio(Map<Contender, List<Measurement>> rounds, Predicate<Contender> others) {
        OptionalDouble ours = bestRate(rounds, Contender.SHARDRING::equals);
        OptionalDouble theirs = bestRate(rounds, others);
        return ours.isEmpty() || theirs.isEmpty()
                ? ""
                : String.format(Locale.ROOT, "%.2f", ours.getAsDouble() / theirs.getAsDouble());
    }

    private static OptionalDouble bestRate(Map<Contender, List<Measurement>> rounds, Predicate<Contender> among) {
        return rounds.entrySet().stream()
                .filter(entry -> among.test(entry.getKey()))
                .mapToDouble(entry -> median(entry.getValue(), Measurement::rate))
                .max();
    }

    static <T> double median(List<T> rounds, ToDoubleFunction<T> figure) {
        double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
