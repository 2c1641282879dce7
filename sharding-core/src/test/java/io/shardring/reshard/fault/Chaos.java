package io.shardring.reshard.fault;

import io.shardring.testing.Relay;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;

/** Deals out mishaps, one after another, from a shuffled deck. It runs on a thread of its own until it is closed. */
final class Chaos implements AutoCloseable {
    private static final int MAX_CALM_MILLIS = 300;

    private final Map<Mishap, Integer> dealt = new ConcurrentSkipListMap<>();
    private final CompletableFuture<?> ended;
    private volatile boolean closed;

    Chaos(List<Mishap> kinds, Fleet fleet, List<Relay> relays, Random random) {
        ended = CompletableFuture.runAsync(
                () -> deal(kinds, fleet, relays, random), work -> new Thread(work, "chaos").start());
    }

    private void deal(List<Mishap> kinds, Fleet fleet, List<Relay> relays, Random random) {
        List<Mishap> deck = new ArrayList<>();
        while (!closed) {
            if (deck.isEmpty()) {
                for (Mishap mishap : kinds) {
                    deck.addAll(Collections.nCopies(mishap.frequency(), mishap));
                }
                Collections.shuffle(deck, random);
            }
            Mishap mishap = deck.remove(0);
            mishap.befall(fleet.any(random), fleet, relays, random);
            dealt.merge(mishap, 1, Integer::sum);
            Mishap.pass(random.nextInt(MAX_CALM_MILLIS));
        }
    }

    /** How often each mishap has happened. Throws if one could not be dealt. */
    Map<Mishap, Integer> dealt() {
        if (ended.isCompletedExceptionally()) {
            throw new AssertionError(
                    "A mishap could not be dealt",
                    ended.handle((ignored, failure) -> failure).join());
        }
        return dealt;
    }

    @Override
    public void close() {
        closed = true;
        ended.join();
    }
}
