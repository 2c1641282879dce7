package io.shardring.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.testing.SentinelGroup;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PromotionTest {
    @Test
    void trafficAndSubscriptionsFollowThePromotionOfAFrozenPrimarysReplica() throws Exception {
        try (SentinelGroup group = SentinelGroup.start("g", 1, 1);
                Shardring ring = Shardring.create(group.url())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            BlockingQueue<String> heard = new LinkedBlockingQueue<>();
            StatefulRedisPubSubConnection<String, String> subscriber = ring.connectPubSub(StringCodec.UTF8);
            subscriber.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(String channel, String message) {
                    heard.add(message);
                }
            });
            subscriber.sync().subscribe("news");
            redis.set("k", "before");
            assertThat(redis.waitForReplication(1, 5000)).isEqualTo(1);
            assertThat(ring.status().nodes().get(0).members())
                    .extracting(RingStatus.MemberStatus::role)
                    .containsExactly("primary", "replica");

            group.members().get(0).freeze();

            await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> redis.append("k", "") == 6);
            redis.set("k", "after");
            assertThat(group.members().get(1).direct().get("k")).isEqualTo("after");
            await().until(() -> redis.publish("news", "hello") == 1);
            assertThat(heard.poll(10, TimeUnit.SECONDS)).isEqualTo("hello");
        }
    }
}
