package io.shardring.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderingTest {
    private static final class Work {
        final Claims claims;
        final CompletableFuture<Boolean> finished = new CompletableFuture<>();
        boolean started;

        Work(Claims claims) {
            this.claims = claims;
        }

        CompletableFuture<?> start() {
            assertThat(started).as("started twice").isFalse();
            started = true;
            return finished;
        }

        boolean conflictsWith(Work other) {
            return !Collections.disjoint(claims.writes(), other.claims.writes())
                    || !Collections.disjoint(claims.writes(), other.claims.reads())
                    || !Collections.disjoint(claims.reads(), other.claims.writes());
        }
    }

    private final Ordering ordering = new Ordering();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void workStartsExactlyWhenNoEarlierOpenWorkConflictsWithIt(long seed) {
        Random random = new Random(seed);
        List<Work> open = new ArrayList<>();

        for (int step = 0; step < 2000 || !open.isEmpty(); step++) {
            if (step < 2000 && (open.isEmpty() || (open.size() < 20 && random.nextBoolean()))) {
                Work work = new Work(new Claims(someThings(random), someThings(random)));
                open.add(work);
                ordering.enter(work.claims, work::start);
            } else {
                List<Work> running = open.stream().filter(work -> work.started).toList();
                Work work = running.get(random.nextInt(running.size()));
                open.remove(work);
                work.finished.completeAsync(() -> random.nextBoolean() || fail(), Runnable::run);
            }
            for (int i = 0; i < open.size(); i++) {
                assertThat(open.get(i).started)
                        .isEqualTo(open.subList(0, i).stream().noneMatch(open.get(i)::conflictsWith));
            }
        }

        assertThat(ordering.isIdle()).isTrue();
    }

    @Test
    void aLongChainOfWorkThatThrowsNeitherOverflowsTheStackNorHoldsItsClaims() {
        Claims claims = new Claims(List.of(), List.of("key"));
        Work first = new Work(claims);
        Work last = new Work(claims);
        ordering.enter(claims, first::start);
        for (int i = 0; i < 20_000; i++) {
            ordering.enter(claims, () -> CompletableFuture.completedFuture(fail()));
        }
        ordering.enter(claims, last::start);

        first.finished.complete(true);

        assertThat(last.started).isTrue();
    }

    private static boolean fail() {
        throw new IllegalStateException("the work failed");
    }

    private static List<Object> someThings(Random random) {
        return List.copyOf(random.ints(random.nextInt(3), 0, 6).boxed().toList());
    }
}
