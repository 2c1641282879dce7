package io.shardring.sample.profiles;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.springframework.dao.DataAccessException;

/**
 * Reads and rewrites loaded profiles until it is closed, and counts the reads that do not give the last write. Each
 * profile belongs to one thread, so that thread knows what it must hold.
 */
final class Traffic implements AutoCloseable {
    private static final int THREADS = 4;
    private static final int READS_PER_WRITE = 5;

    private final Profiles profiles;
    /** The last version written of each profile, at its id minus one. */
    private final int[] versions;

    private final LongAdder reads = new LongAdder();
    private final LongAdder writes = new LongAdder();
    private final LongAdder missed = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final List<CompletableFuture<Void>> threads;
    private volatile boolean stopped;

    Traffic(Profiles profiles, int count) {
        this.profiles = profiles;
        versions = new int[count];
        threads = inParallel(this::call);
    }

    private List<CompletableFuture<Void>> inParallel(Share work) {
        int shares = Math.min(THREADS, versions.length);
        return IntStream.range(0, shares)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> work.run(i * versions.length / shares, (i + 1) * versions.length / shares),
                        task -> new Thread(task, "traffic-" + i).start()))
                .toList();
    }

    private void call(int from, int to) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        while (!stopped) {
            int index = random.nextInt(from, to);
            read(index);
            if (random.nextInt(READS_PER_WRITE) == 0) {
                write(index);
            }
        }
    }

    private void read(int index) {
        Optional<Profile> expected = Optional.of(BulkLoad.madeUp(index + 1, versions[index]));
        count(reads, () -> missed.add(profiles.find(String.valueOf(index + 1)).equals(expected) ? 0 : 1));
    }

    private void write(int index) {
        count(writes, () -> {
            profiles.save(String.valueOf(index + 1), BulkLoad.madeUp(index + 1, versions[index] + 1));
            versions[index]++;
        });
    }

    private void count(LongAdder successes, Runnable call) {
        try {
            call.run();
            successes.increment();
        } catch (DataAccessException e) {
            failed.increment();
        }
    }

    /** Call it after closing, to find a write that was lost and not read again. */
    void readAll() {
        inParallel((from, to) -> IntStream.range(from, to).forEach(this::read)).forEach(CompletableFuture::join);
    }

    boolean isFlawless() {
        return missed.sum() == 0 && failed.sum() == 0;
    }

    String counts() {
        return String.format(
                Locale.ROOT,
                "%,d reads, %,d writes, %,d missed, %,d failed",
                reads.sum(),
                writes.sum(),
                missed.sum(),
                failed.sum());
    }

    @Override
    public void close() {
        stopped = true;
        threads.forEach(CompletableFuture::join);
    }

    /** One thread's work on the profiles between two indexes. */
    private interface Share {
        void run(int from, int to);
    }
}
