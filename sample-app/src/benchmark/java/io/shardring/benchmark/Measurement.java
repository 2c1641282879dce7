package io.shardring.benchmark;

import org.HdrHistogram.Histogram;

/**
 * The result of one turn.
 *
 * @param rate the workload's units a second
 * @param p99Nanos for one whole call
 */
record Measurement(double rate, long p99Nanos) {

    static Measurement of(Histogram callNanos, int unitsPerCall, long elapsedNanos) {
        double units = (double) callNanos.getTotalCount() * unitsPerCall;
        return new Measurement(units * 1e9 / (double) elapsedNanos, callNanos.getValueAtPercentile(99));
    }

    static Measurement parse(String line) {
        String[] parts = line.split(" ", 2);
        return new Measurement(Double.parseDouble(parts[0]), Long.parseLong(parts[1]));
    }

    String toLine() {
        return rate + " " + p99Nanos;
    }
}
