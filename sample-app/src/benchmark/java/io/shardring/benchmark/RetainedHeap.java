package io.shardring.benchmark;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAccumulator;

/** Samples what full garbage collections leave on the heap, from its creation until it is stopped. */
final class RetainedHeap {
    private final double before = megabytes();
    private final DoubleAccumulator peak = new DoubleAccumulator(Math::max, before);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    RetainedHeap() {
        timer.scheduleWithFixedDelay(() -> peak.accumulate(megabytes()), 100, 400, TimeUnit.MILLISECONDS);
    }

    Map<ReshardFigure, Double> stop() {
        timer.shutdown();
        return Map.of(ReshardFigure.HEAP_BEFORE_MB, before, ReshardFigure.HEAP_PEAK_MB, peak.get());
    }

    /** Reads the collector's own figure, since other threads allocate again as soon as it is done. */
    private static double megabytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .map(MemoryPoolMXBean::getCollectionUsage)
                        .filter(Objects::nonNull)
                        .mapToLong(MemoryUsage::getUsed)
                        .sum()
                / 1e6;
    }
}
