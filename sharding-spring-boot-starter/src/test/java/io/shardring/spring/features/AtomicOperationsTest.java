package io.shardring.spring.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import io.shardring.spring.testing.RingApp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.data.redis.support.atomic.RedisAtomicLong;

class AtomicOperationsTest {
    @RegisterExtension
    static final RingApp APP = new RingApp();

    @Test
    void racingCompareAndSetLoopsOnAnAtomicLongLoseNoUpdate() {
        for (String key : APP.keyOnEachNode("counter:")) {
            RedisAtomicLong counter = new RedisAtomicLong(key, APP.factory());
            Runnable addTwenty = () -> IntStream.range(0, 20).forEach(i -> counter.updateAndGet(value -> value + 1));

            CompletableFuture.allOf(Stream.generate(
                                    () -> CompletableFuture.runAsync(addTwenty, task -> new Thread(task).start()))
                            .limit(4)
                            .toArray(CompletableFuture[]::new))
                    .join();

            assertThat(counter.incrementAndGet()).isEqualTo(81);
            assertThat(counter.compareAndSet(80, 0)).isFalse();
        }
    }

    @Test
    void anAtomicLongKeepsItsValueWhenRenamedToAnotherNode() {
        RedisAtomicLong counter = new RedisAtomicLong(APP.keyOn("a", "counter:"), APP.factory(), 7);
        String newKey = APP.keyOn("b", "counter:");

        counter.rename(newKey);

        assertThat(counter.get()).isEqualTo(7);
        assertThat(APP.storedKeys()).containsExactly(newKey);
    }

    @Test
    void aScriptRunsOnANodeWhoseScriptCacheWasJustFlushed() {
        RedisScript<Long> increment = RedisScript.of("return redis.call('INCR', KEYS[1])", Long.class);

        for (String node : APP.servers().names()) {
            List<String> keys = List.of(APP.keyOn(node, "counter:"));
            assertThat(APP.redis().execute(increment, keys)).isEqualTo(1);
            APP.servers().get(node).direct().scriptFlush();
            assertThat(APP.redis().execute(increment, keys)).isEqualTo(2);
            APP.servers().get(node).direct().scriptFlush();
            assertThat(APP.reactive().execute(increment, keys).blockLast()).isEqualTo(3);
        }
    }

    @Test
    void bucket4jLimitsRatesThroughTheNativeClient() {
        ProxyManager<byte[]> buckets = Bucket4jLettuce.casBasedBuilder(
                        (RedisClient) APP.factory().getNativeClient())
                .build();
        BucketConfiguration twoADay = BucketConfiguration.builder()
                .addLimit(limit -> limit.capacity(2).refillIntervally(2, Duration.ofDays(1)))
                .build();

        for (String node : APP.servers().names()) {
            String key = APP.keyOn(node, "bucket:");
            Bucket bucket = buckets.getProxy(key.getBytes(UTF_8), () -> twoADay);

            assertThat(Stream.generate(() -> bucket.tryConsume(1)).limit(3)).containsExactly(true, true, false);
            assertThat(APP.servers().holders(key)).containsExactly(node);
        }
    }
}
