package io.shardring.spring.features;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.RingApp;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

class LockRegistryTest {
    @RegisterExtension
    static final RingApp APP = new RingApp();

    /** A lock lasts a minute here, so a waiter that missed the release would outlast the test's wait. */
    @ParameterizedTest
    @EnumSource
    void aLockOnAnyNodeExcludesAnotherProcessAndPassesToItOnRelease(RedisLockType type) {
        RedisLockRegistry holder = registry(type);
        RedisLockRegistry waiter = registry(type);
        try {
            for (String node : APP.servers().names()) {
                String key = APP.keyOn(node, "locks:");
                String name = key.substring("locks:".length());
                Lock held = holder.obtain(name);
                held.lock();
                holder.renewLock(name);
                assertThat(APP.servers().holders(key)).containsExactly(node);
                assertThat(waiter.obtain(name).tryLock()).isFalse();

                FutureTask<Boolean> passed = new FutureTask<>(() -> takeAndRelease(waiter.obtain(name)));
                Thread waiting = new Thread(passed);
                waiting.start();
                await().until(() -> waiting.getState() == Thread.State.TIMED_WAITING);
                held.unlock();

                assertThat(passed).succeedsWithin(10, SECONDS).isEqualTo(true);
                assertThat(APP.servers().holders(key)).isEmpty();
            }
        } finally {
            holder.destroy();
            waiter.destroy();
        }
    }

    private static boolean takeAndRelease(Lock lock) throws InterruptedException {
        boolean taken = lock.tryLock(30, SECONDS);
        if (taken) {
            lock.unlock();
        }
        return taken;
    }

    private static RedisLockRegistry registry(RedisLockType type) {
        RedisLockRegistry registry = new RedisLockRegistry(APP.factory(), "locks");
        registry.setRedisLockType(type);
        return registry;
    }
}
