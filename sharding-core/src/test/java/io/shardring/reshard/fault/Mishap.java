package io.shardring.reshard.fault;

import io.shardring.testing.Fault;
import io.shardring.testing.Relay;
import io.shardring.testing.Traffic;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Something that goes wrong for one process, and then passes. */
enum Mishap {
    /** The fence waits for the process. */
    SHORT_PAUSE(4),
    /** The fence's grace of two seconds runs out. */
    LONG_PAUSE(1),
    KILL(1),
    CUT(4),
    /** Commands run on one node, and their connections break before the replies. */
    LOST_REPLIES(3),
    /** Copies of keys are slow on their way to the destination. */
    LATE_IMPORTS(3);

    private final int frequency;

    Mishap(int frequency) {
        this.frequency = frequency;
    }

    int frequency() {
        return frequency;
    }

    /** Returns when it is over. */
    void befall(Instance victim, Fleet fleet, List<Relay> relays, Random random) {
        Traffic own = Traffic.ALL.of(victim.name());
        switch (this) {
            case SHORT_PAUSE -> pause(victim, 20 + random.nextInt(600));
            case LONG_PAUSE -> pause(victim, 2500 + random.nextInt(1500));
            case KILL -> fleet.replace(victim);
            case CUT -> relays.stream().filter(relay -> random.nextBoolean()).forEach(relay -> relay.cut(own));
            case LOST_REPLIES -> {
                Relay relay = relays.get(random.nextInt(relays.size()));
                Fault held = relay.hold(Traffic.REPLIES.of(victim.name()));
                pass(random.nextInt(100));
                relay.cut(own);
                held.lift();
            }
            case LATE_IMPORTS -> {
                List<Fault> slow = relays.stream()
                        .map(relay -> delayImports(relay, victim))
                        .toList();
                pass(random.nextInt(800));
                slow.forEach(Fault::lift);
            }
        }
    }

    private static Fault delayImports(Relay relay, Instance victim) {
        return relay.rewrite(Traffic.REQUESTS.of(victim.name()), bytes -> {
            pass(bytes.contains(Steps.IMPORT) ? 100 : 0);
            return bytes;
        });
    }

    private static void pause(Instance victim, long millis) {
        victim.freeze();
        pass(millis);
        victim.thaw();
    }

    /** The length of a fault is part of the schedule, and waits for nothing. */
    static void pass(long millis) {
        if (millis > 0) {
            new CompletableFuture<>()
                    .completeOnTimeout(true, millis, TimeUnit.MILLISECONDS)
                    .join();
        }
    }
}
