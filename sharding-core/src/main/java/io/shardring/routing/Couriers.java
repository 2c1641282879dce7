package io.shardring.routing;

import io.shardring.node.Loop;
import io.shardring.node.Node;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Threads that take the decoding of replies, the waking of callers and their callbacks off the event loop. That costs
 * a wake-up, so they get only large replies, until the work would fill the loop's core. A node's outcomes keep their
 * order either way. It belongs to the event loop.
 */
final class Couriers {
    private static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());

    /** Decoding this much would hold up the other nodes' replies. */
    private static final int LARGE_REPLY = 256 << 10;

    /** The part of a core that the loop and the couriers must use for the work to be shared. */
    private static final double FULL = 0.8;

    /** A loop that spins looks full. If it really is, its turns bring more replies than this. */
    private static final int FEW_REPLIES = 8;

    /** When this much waits for a courier, so does the loop, so that replies cannot pile up. */
    private static final int MAX_BYTES = 16 << 20;

    private final Loop loop;
    private final ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private final List<Courier> couriers =
            IntStream.rangeClosed(1, THREADS).mapToObj(Courier::new).toList();
    private final Map<Node, Courier> assigned = new WeakHashMap<>();
    private final Runnable endTurn = this::endTurn;
    private int turnReplies;
    private boolean used;
    private boolean full;
    private long measuredAt = System.nanoTime();
    private long cpuBefore;

    Couriers(Loop loop) {
        this.loop = loop;
        loop.everyTick(this::measure);
    }

    /** Who must deliver this node's next outcome, or null if the loop may do so now. */
    @Nullable
    Courier choose(Node node, int replySize) {
        used = true;
        Courier courier = assigned.get(node);
        if (courier == null) {
            courier = couriers.get(assigned.size() % THREADS);
            assigned.put(node, courier);
        }
        boolean needed = replySize >= LARGE_REPLY || !courier.isIdle();
        if ((full || needed) && turnReplies++ == 0) {
            loop.flushSoon(endTurn);
        }
        return needed || (full && turnReplies > FEW_REPLIES) ? courier : null;
    }

    private void endTurn() {
        turnReplies = 0;
        couriers.forEach(Courier::send);
    }

    private void measure() {
        if (!used) {
            full = false;
            return;
        }
        long now = System.nanoTime();
        long cpu = Stream.concat(Stream.of(Thread.currentThread()), started.stream())
                .mapToLong(thread -> clocks.getThreadCpuTime(thread.getId()))
                .sum();
        full = cpu - cpuBefore > FULL * (double) (now - measuredAt);
        used = false;
        measuredAt = now;
        cpuBefore = cpu;
    }

    /** Ends the threads, and waits up to this long for each one's last callback. For another thread, once no call is open. */
    void close(Duration wait) {
        couriers.forEach(courier -> courier.thread.shutdown());
        try {
            for (Thread thread : started) {
                thread.join(wait.toMillis() + 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Delivers outcomes in order. Their calls stay open until then, so their deadlines and bounds still hold. */
    final class Courier {
        private final ExecutorService thread;
        private final Semaphore room = new Semaphore(MAX_BYTES);
        private final AtomicInteger batches = new AtomicInteger();
        private List<Runnable> deliveries = new ArrayList<>();
        private long bytes;

        private Courier(int number) {
            thread = Executors.newSingleThreadExecutor(work -> {
                Thread created = new OutcomeThread(loop, work, "courier-" + number);
                started.add(created);
                return created;
            });
        }

        private boolean isIdle() {
            return deliveries.isEmpty() && batches.get() == 0;
        }

        void add(Runnable delivery, long size) {
            deliveries.add(delivery);
            bytes += size;
        }

        private void send() {
            if (deliveries.isEmpty()) {
                return;
            }
            List<Runnable> batch = deliveries;
            int size = (int) Math.min(bytes, MAX_BYTES);
            deliveries = new ArrayList<>();
            bytes = 0;
            room.acquireUninterruptibly(size);
            batches.incrementAndGet();
            Runnable round = () -> {
                // At the start, or one huge reply would make the loop wait with the next.
                room.release(size);
                batch.forEach(Loop::guarded);
                batches.decrementAndGet();
            };
            try {
                thread.execute(round);
            } catch (RejectedExecutionException | OutOfMemoryError e) {
                // The ring is closing, or the process may start no more threads.
                round.run();
            }
        }
    }
}
