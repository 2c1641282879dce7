package io.shardring.benchmark;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** What a {@link ReshardRun} can measure. Each run gives some of them. */
enum ReshardFigure {
    MOVED_KEYS,
    REQUEST_SECONDS,
    MOVE_SECONDS,
    CALLS,
    FAILED_CALLS,
    P99_MILLIS,
    LONGEST_MILLIS,
    HEAP_BEFORE_MB,
    HEAP_PEAK_MB;

    static String toLine(Map<ReshardFigure, Double> figures) {
        return figures.entrySet().stream()
                .map(figure -> figure.getKey() + "=" + figure.getValue())
                .collect(Collectors.joining(" "));
    }

    static Map<ReshardFigure, Double> parse(String line) {
        Map<ReshardFigure, Double> figures = new EnumMap<>(ReshardFigure.class);
        for (String figure : line.split(" ", -1)) {
            String[] parts = figure.split("=", 2);
            figures.put(valueOf(parts[0]), Double.valueOf(parts[1]));
        }
        return figures;
    }
}
