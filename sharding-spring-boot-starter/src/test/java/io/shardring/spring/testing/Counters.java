package io.shardring.spring.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/** An application's traffic: one thread reads and raises counters of its own, and knows what each must hold. */
public final class Counters implements AutoCloseable {
    public static final int KEYS = 2000;

    private final StringRedisTemplate redis;
    private final List<String> keys;
    private final long[] expected = new long[KEYS];
    private final CompletableFuture<Void> traffic;
    private volatile boolean stopped;

    public Counters(ApplicationContext application, String prefix) {
        redis = application.getBean(StringRedisTemplate.class);
        keys = IntStream.range(0, KEYS).mapToObj(i -> prefix + i).toList();
        redis.opsForValue().multiSet(keys.stream().collect(Collectors.toMap(key -> key, key -> "0")));
        traffic = CompletableFuture.runAsync(this::count, work -> new Thread(work).start());
    }

    /** Leaves half of the keys alone, for the background move. */
    private void count() {
        for (int i = 0; !stopped; i = (i + 2) % KEYS) {
            assertThat(redis.opsForValue().get(keys.get(i))).as(keys.get(i)).isEqualTo("" + expected[i]);
            assertThat(redis.opsForValue().increment(keys.get(i))).isEqualTo(++expected[i]);
        }
    }

    /** Fails if a call failed, a read missed or a write was lost. */
    @Override
    public void close() {
        stopped = true;
        traffic.join();
        assertThat(expected[0]).isPositive();
        assertThat(redis.opsForValue().multiGet(keys))
                .isEqualTo(
                        IntStream.range(0, KEYS).mapToObj(i -> "" + expected[i]).toList());
    }
}
