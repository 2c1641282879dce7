package io.shardring.benchmark;

import java.time.Duration;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Keeps a fixed number of reactive calls in flight. */
record ReactiveLoad(int inFlight, Supplier<Mono<?>> call) implements Load {

    @Override
    public Measurement measure(Duration duration) {
        Histogram callNanos = new Histogram(DIGITS);
        long start = System.nanoTime();
        long deadline = start + duration.toNanos();
        Flux.<Long>generate(sink -> sink.next(System.nanoTime()))
                .takeUntil(now -> now - deadline >= 0)
                .flatMap(before -> call.get().map(reply -> System.nanoTime() - before), inFlight)
                .doOnNext(callNanos::recordValue)
                .blockLast();
        return Measurement.of(callNanos, 1, System.nanoTime() - start);
    }
}
