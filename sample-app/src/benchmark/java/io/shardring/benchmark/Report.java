package io.shardring.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Collects the rounds, and writes their medians as Markdown. */
final class Report {
    private final Options options;
    private final Map<Workload, Map<Contender, List<Measurement>>> results;

    Report(Options options) {
        this.options = options;
        this.results = new TreeMap<>(Comparator.comparingInt(options.workloads()::indexOf));
    }

    static String progress(Workload workload, Contender contender, int round, Measurement measurement) {
        return String.format(
                Locale.ROOT,
                "%-19s round %d  %-13s %,12.0f %s/s  %s ms  CPU %s us",
                workload.name(),
                round,
                contender.title(),
                measurement.rate(),
                workload.unit(),
                latency(List.of(measurement)),
                cpu(List.of(measurement), Measurement::cpuMicrosPerUnit));
    }

    void add(Workload workload, Contender contender, Measurement measurement) {
        results.computeIfAbsent(workload, unused -> new EnumMap<>(Contender.class))
                .computeIfAbsent(contender, unused -> new ArrayList<>())
                .add(measurement);
    }

    String markdown(Runtime.Version java) {
        if (results.isEmpty()) {
            return "";
        }
        String heading = String.format(
                Locale.ROOT,
                "%nMedians of %d rounds of %s s; Java %s, %d cores.%n",
                options.rounds(),
                options.turn().toMillis() / 1e3,
                java,
                Runtime.getRuntime().availableProcessors());
        return heading + "\nRate a second, +- half the range of the rounds:\n\n" + rates()
                + "\nMedian / p99 of one call, in milliseconds:\n\n" + latencies()
                + "\nThe client's processor time for one unit, in microseconds:\n\n" + processorTimes();
    }

    /** By the name of each workload that has one. */
    Map<String, Double> ratiosToBestPeer() {
        Map<String, Double> ratios = new LinkedHashMap<>();
        unpaced()
                .forEach((workload, rounds) -> quotient(rounds, Contender::isShardingPeer)
                        .ifPresent(ratio -> ratios.put(workload.name(), ratio)));
        return ratios;
    }

    private Map<Workload, Map<Contender, List<Measurement>>> unpaced() {
        Map<Workload, Map<Contender, List<Measurement>>> unpaced = new LinkedHashMap<>(results);
        unpaced.keySet().removeIf(Workload::paced);
        return unpaced;
    }

    private String rates() {
        StringBuilder table = header(List.of("Workload", "Unit"), List.of("vs best peer", "vs one Redis"));
        unpaced()
                .forEach((workload, rounds) -> table.append(row(
                        List.of(workload.name(), workload.unit()),
                        cells(rounds, Report::rate),
                        List.of(ratio(rounds, Contender::isShardingPeer), ratio(rounds, Contender.SINGLE::equals)))));
        return table.toString();
    }

    private String latencies() {
        StringBuilder table = header(List.of("Workload"), List.of());
        results.forEach((workload, rounds) ->
                table.append(row(List.of(workload.name()), cells(rounds, Report::latency), List.of())));
        return table.toString();
    }

    private String processorTimes() {
        StringBuilder table =
                header(List.of("Workload", "Unit"), List.of("Shardring's event loop", "twemproxy's own process"));
        results.forEach((workload, rounds) -> {
            table.append(row(
                    List.of(workload.name(), workload.unit()),
                    cells(rounds, each -> cpu(each, Measurement::cpuMicrosPerUnit)),
                    Stream.of(Contender.SHARDRING, Contender.TWEMPROXY)
                            .map(rounds::get)
                            .map(each -> each == null ? "" : cpu(each, Measurement::serialCpuMicrosPerUnit))
                            .toList()));
        });
        return table.toString();
    }

    /** Those that ran, in the user's order. */
    private List<Contender> contenders() {
        return options.contenders().stream()
                .filter(contender -> results.values().stream().anyMatch(rounds -> rounds.containsKey(contender)))
                .toList();
    }

    private StringBuilder header(List<String> labels, List<String> ratios) {
        List<String> titles = contenders().stream().map(Contender::title).toList();
        return new StringBuilder(row(labels, titles, ratios))
                .append("|---".repeat(labels.size()))
                .append("|--:".repeat(titles.size() + ratios.size()))
                .append("|\n");
    }

    private static String row(List<String> labels, List<String> figures, List<String> ratios) {
        return Stream.of(labels, figures, ratios).flatMap(List::stream).collect(joining(" | ", "| ", " |\n"));
    }

    private List<String> cells(Map<Contender, List<Measurement>> rounds, Function<List<Measurement>, String> cell) {
        return contenders().stream()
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

    private static String latency(List<Measurement> rounds) {
        double median = median(rounds, round -> (double) round.medianNanos()) / 1e6;
        double p99 = median(rounds, round -> (double) round.p99Nanos()) / 1e6;
        return p99 == 0 ? "" : String.format(Locale.ROOT, "%.2f / %.2f", median, p99);
    }

    private static String cpu(List<Measurement> rounds, ToDoubleFunction<Measurement> micros) {
        double median = median(rounds, micros);
        return String.format(Locale.ROOT, median < 10 ? "%.2f" : "%,.1f", median);
    }

    /** Our rate over that of the fastest of the others. */
    static String ratio(Map<Contender, List<Measurement>> rounds, Predicate<Contender> others) {
        OptionalDouble ratio = quotient(rounds, others);
        return ratio.isEmpty() ? "" : String.format(Locale.ROOT, "%.2f", ratio.getAsDouble());
    }

    private static OptionalDouble quotient(Map<Contender, List<Measurement>> rounds, Predicate<Contender> others) {
        OptionalDouble ours = bestRate(rounds, Contender.SHARDRING::equals);
        OptionalDouble theirs = bestRate(rounds, others);
        return ours.isEmpty() || theirs.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(ours.getAsDouble() / theirs.getAsDouble());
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
