package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.RingApp;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.data.redis.cache.BatchStrategies;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;

class CacheTest {
    @RegisterExtension
    static final RingApp APP = new RingApp(Caching.class, Users.class);

    @Test
    void cachedValuesSpreadOverTheNodesAndAreLoadedOnce() {
        Users users = APP.bean(Users.class);
        int before = users.loads();

        for (int pass = 0; pass < 2; pass++) {
            IntStream.range(0, 60).forEach(id -> assertThat(users.name(id)).isEqualTo("user " + id));
        }

        assertThat(users.loads() - before).isEqualTo(60);
        assertThat(APP.servers().all())
                .allSatisfy(server -> assertThat(server.keys()).isNotEmpty());
    }

    @Test
    void evictingAllEntriesEmptiesThatCacheOnEveryNode() {
        Users users = APP.bean(Users.class);
        IntStream.range(0, 60).forEach(users::name);
        APP.redis().opsForValue().set("other", "kept");

        users.forgetAll();

        await().untilAsserted(() -> assertThat(APP.storedKeys()).containsExactly("other"));
    }

    /** Spring sends a put on the reactive connection without waiting, and an invalidation on the blocking one. */
    @Test
    void aPutThatIsStillUnderWayNeverOutlivesTheClearAfterIt() {
        Cache cache = APP.bean(CacheManager.class).getCache("users");

        for (int id = 0; id < 200; id++) {
            int key = id;
            cache.put(key, "stale");
            cache.invalidate();
            assertThat(cache.get(key)).isNull();

            cache.put(key, "stale");
            cache.clear();
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> cache.get(key) == null);
        }

        assertThat(APP.storedKeys()).isEmpty();
    }

    @Test
    void aLockingWriterThatScansClearsEveryNode() {
        Cache cache = RedisCacheManager.builder(
                        RedisCacheWriter.lockingRedisCacheWriter(APP.factory(), BatchStrategies.scan(7)))
                .build()
                .getCache("users");
        IntStream.range(0, 60).forEach(id -> cache.putIfAbsent(id, "name"));
        assertThat(APP.storedKeys()).hasSize(60);

        cache.invalidate();

        assertThat(APP.storedKeys()).isEmpty();
    }

    @EnableCaching
    @ImportAutoConfiguration(CacheAutoConfiguration.class)
    static class Caching {}

    static class Users {
        private final AtomicInteger loads = new AtomicInteger();

        @Cacheable("users")
        public String name(int id) {
            loads.incrementAndGet();
            return "user " + id;
        }

        @CacheEvict(cacheNames = "users", allEntries = true)
        public void forgetAll() {}

        public int loads() {
            return loads.get();
        }
    }
}
