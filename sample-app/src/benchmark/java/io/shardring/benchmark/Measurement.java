package io.shardring.benchmark;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.HdrHistogram.Histogram;

/**
 * The result of one turn. A figure that was not measured is zero.
 *
 * @param rate the workload's units a second
 * @param medianNanos for one whole call
 * @param p99Nanos for one whole call
 * @param units how many were done
 * @param cpuNanos the client's processor time, for all of them
 * @param serialCpuNanos that of the one thread that every call passes: twemproxy, or Shardring's event loop
 */
record Measurement(double rate, long medianNanos, long p99Nanos, double units, long cpuNanos, long serialCpuNanos) {

    Measurement(double rate, long p99Nanos) {
        this(rate, 0, p99Nanos, 0, 0, 0);
    }

    static Measurement of(Histogram callNanos, int unitsPerCall, long elapsedNanos) {
        double units = (double) callNanos.getTotalCount() * unitsPerCall;
        double rate = units * 1e9 / (double) elapsedNanos;
        return new Measurement(
                rate, callNanos.getValueAtPercentile(50), callNanos.getValueAtPercentile(99), units, 0, 0);
    }

    Measurement withCpu(long clientNanos, long serialNanos) {
        return new Measurement(rate, medianNanos, p99Nanos, units, clientNanos, serialNanos);
    }

    double cpuMicrosPerUnit() {
        return (double) cpuNanos / 1e3 / units;
    }

    double serialCpuMicrosPerUnit() {
        return (double) serialCpuNanos / 1e3 / units;
    }

    static Measurement parse(String line) {
        double[] parts = Arrays.stream(line.split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new Measurement(parts[0], (long) parts[1], (long) parts[2], parts[3], (long) parts[4], (long) parts[5]);
    }

    String toLine() {
        return DoubleStream.of(rate, (double) medianNanos, (double) p99Nanos, units, (double) cpuNanos, (double)
                        serialCpuNanos)
                .mapToObj(String::valueOf)
                .collect(Collectors.joining(" "));
    }
}
