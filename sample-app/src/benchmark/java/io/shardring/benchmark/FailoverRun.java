package io.shardring.benchmark;

import static io.shardring.sample.local.LocalServer.HOST;

import io.shardring.sample.local.LocalGroup;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/**
 * One promotion, on new servers, timed up to the first write that succeeds.
 *
 * @param sinceSwitchMillis negative if the ring learnt of the new primary before Sentinel announced it
 */
record FailoverRun(double sinceFaultMillis, double sinceSwitchMillis) {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(1);

    static FailoverRun measure(LocalServers servers, Outage outage) {
        LocalGroup group = LocalGroup.start(servers, Topologies.NODES.get(0));
        List<String> nodes = List.of(
                group.url(),
                servers.startRedis("b").address(),
                servers.startRedis("c").address());
        try (TemplateStore store = SpringClients.starter(nodes)) {
            String key = Stream.iterate(0, i -> i + 1)
                    .map(i -> "key:" + i)
                    .filter(each -> store.ring().locate(each).node().equals(group.name()))
                    .findFirst()
                    .orElseThrow();
            store.set(key, "before");
            retry("The replica got no write.", () -> "before".equals(read(group.replica(), key)));
            CompletableFuture<Long> switched = whenSwitched(group.sentinel());

            outage.strike(group.primary());
            long struck = System.nanoTime();
            retry("No write succeeded after the fault.", () -> write(store, key));
            long written = System.nanoTime();

            Load.check("after", read(group.replica(), key));
            return new FailoverRun((written - struck) / 1e6, (written - switched.join()) / 1e6);
        }
    }

    /** On a new connection, because Sentinel closes those of a server that it promotes. */
    private static @Nullable String read(LocalServer server, String key) {
        try (Jedis direct = new Jedis(HOST, server.port())) {
            return direct.get(key);
        }
    }

    private static boolean write(Store store, String key) {
        try {
            store.set(key, "after");
            return true;
        } catch (DataAccessException e) {
            return false;
        }
    }

    /** Returns once it listens. It has its own client, so that the ring has no part in the time that it notes. */
    private static CompletableFuture<Long> whenSwitched(LocalServer sentinel) {
        CompletableFuture<Long> heard = new CompletableFuture<>();
        JedisPubSub listener = new JedisPubSub() {
            @Override
            public void onMessage(String channel, String message) {
                heard.complete(System.nanoTime());
                unsubscribe();
            }
        };
        new Thread(() -> {
                    try (Jedis events = new Jedis(HOST, sentinel.port())) {
                        events.subscribe(listener, "+switch-master");
                    }
                })
                .start();
        retry("Sentinel took no subscription.", listener::isSubscribed);
        return heard.orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS);
    }

    private static void retry(String failure, BooleanSupplier attempt) {
        long start = System.nanoTime();
        while (!attempt.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new BenchmarkException(failure);
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }
}
