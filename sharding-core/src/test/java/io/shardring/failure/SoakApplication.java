package io.shardring.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.reactive.RedisReactiveCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.netty.util.internal.PlatformDependent;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import io.shardring.Shardring;
import io.shardring.error.OverloadedException;
import io.shardring.error.ShardringException;
import io.shardring.settings.ShardringSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * The application that {@link SoakTest} runs: reactive callers that never wait for a reply. Its arguments are the nodes.
 * For each line of input it comes to rest, prints its figures on one line, and goes on.
 */
final class SoakApplication {
    /** Each write has a bit of its own. One that finds its bit set has been applied before. */
    private static final String WRITE =
            "if redis.call('SETBIT', KEYS[1], ARGV[1], 1) == 1 then redis.call('INCR', KEYS[2]) end return 1";

    private static final String PAYLOAD = "v".repeat(1024);
    private static final int TAGS = 64;
    private static final int CALLERS = 2;

    private final Shardring ring;
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong open = new AtomicLong();
    private final Map<String, AtomicLong> counts = new ConcurrentHashMap<>();
    private volatile boolean resting;

    private SoakApplication(Shardring ring) {
        this.ring = ring;
    }

    public static void main(String[] nodes) throws IOException, InterruptedException {
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        try (Shardring ring = Shardring.create(
                ShardringSettings.builder().nodes(nodes).timeout(Rings.SHORT).build())) {
            Rings.awaitServing(ring);
            IntStream.range(0, TAGS).forEach(tag -> ring.connect().sync().set(key("value", tag), PAYLOAD));
            new SoakApplication(ring).run();
        }
    }

    private void run() throws IOException, InterruptedException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.out.println("ready");
        while (true) {
            resting = false;
            List<Thread> callers = IntStream.range(0, CALLERS)
                    .mapToObj(i -> new Thread(this::call))
                    .toList();
            callers.forEach(Thread::start);
            boolean ended = requests.readLine() == null;
            long busyHeap = liveHeap();
            resting = true;
            for (Thread caller : callers) {
                caller.join();
            }
            if (ended) {
                return;
            }
            System.out.println(figures(busyHeap));
        }
    }

    private static String key(String kind, long tag) {
        return kind + ":{" + tag % TAGS + "}";
    }

    private void call() {
        RedisReactiveCommands<String, String> redis = ring.connect().reactive();
        while (!resting) {
            long id = writes.getAndIncrement();
            String[] keys = {key("seen", id), key("twice", id)};
            track("write", redis.eval(WRITE, ScriptOutputType.INTEGER, keys, "" + id / TAGS, PAYLOAD));
            if (id % 8 == 0) {
                track("read", redis.mget(key("value", id / 8), key("value", id / 8 + 1), key("value", id / 8 + 2)));
            }
        }
    }

    private void track(String kind, Publisher<?> call) {
        open.incrementAndGet();
        Flux.from(call)
                .subscribe(reply -> {}, failure -> ended(kind, outcome(failure)), () -> ended(kind, "confirmed"));
    }

    private static String outcome(Throwable failure) {
        if (failure instanceof ShardringException own) {
            return own.mayHaveRun() ? "unknown" : own instanceof OverloadedException ? "overloaded" : "unsent";
        }
        failure.printStackTrace();
        return "unexpected";
    }

    private void ended(String kind, String outcome) {
        counts.computeIfAbsent(kind + "." + outcome, ignored -> new AtomicLong())
                .incrementAndGet();
        open.decrementAndGet();
    }

    private Map<String, Long> figures(long busyHeap) {
        Rings.patiently().until(() -> open.get() == 0);
        Rings.awaitServing(ring);
        RedisCommands<String, String> redis = ring.connect().sync();
        Map<String, Long> figures = new TreeMap<>();
        counts.forEach((name, count) -> figures.put(name, count.get()));
        for (int tag = 0; tag < TAGS; tag++) {
            figures.merge("applied", redis.bitcount(key("seen", tag)), Long::sum);
            figures.merge("twice", redis.incrby(key("twice", tag), 0), Long::sum);
        }
        figures.put("heap.busy", busyHeap);
        figures.put("heap", liveHeap());
        figures.put("direct", directMemory());
        figures.put("threads", (long) Thread.activeCount());
        return figures;
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    /** The JVM does not count what Netty allocates by itself. */
    private static long directMemory() {
        return Math.max(0, PlatformDependent.usedDirectMemory())
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }
}
