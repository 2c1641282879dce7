package io.shardring.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.reactive.RedisReactiveCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.testing.TestRing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Flux;

class PipelineTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    @Test
    void tenThousandPipelinesOpenNoSocket() {
        long before = RING.total("total_connections_received");
        List<RedisFuture<Long>> replies = new ArrayList<>();

        for (int i = 0; i < 10_000; i++) {
            try (StatefulRedisConnection<String, String> pipeline = RING.ring().connect()) {
                pipeline.setAutoFlushCommands(false);
                replies.add(pipeline.async().incr("first:" + i));
                replies.add(pipeline.async().incr("second:" + i));
                pipeline.flushCommands();
            }
        }

        assertThat(replies).allMatch(reply -> reply.toCompletableFuture().join() == 1);
        assertThat(RING.total("total_connections_received")).isEqualTo(before);
    }

    @Test
    void largeValuesInFlightTogetherComeBackWhole() {
        Random random = new Random(4);
        List<String> values = IntStream.range(0, 12)
                .mapToObj(i -> Character.toString('a' + i).repeat(random.nextInt(200_000, 700_000)))
                .toList();
        IntStream.range(0, values.size()).forEach(i -> redis.set("large:" + i, values.get(i)));
        RedisReactiveCommands<String, String> reactive = RING.ring().connect().reactive();

        List<Boolean> right = Flux.fromStream(random.ints(600, 0, values.size()).boxed())
                .flatMap(i -> reactive.get("large:" + i).map(values.get(i)::equals), 32)
                .collectList()
                .block();

        assertThat(right).hasSize(600).containsOnly(true);
    }

    @Test
    void eachCommandSeesTheEarlierOnesThatTookSeveralSteps() {
        RedisAsyncCommands<String, String> pipeline = RING.ring().connect().async();
        String a = RING.keyOn("a", "k"), b = RING.keyOn("b", "k"), c = RING.keyOn("c", "k");
        List<RedisFuture<Long>> sizes = new ArrayList<>();
        List<RedisFuture<Long>> keyCounts = new ArrayList<>();

        for (int i = 0; i < 100; i++) {
            pipeline.sadd(a, "member" + i);
            pipeline.sunionstore(b, a, c);
            pipeline.del(a);
            pipeline.rename(b, c);
            sizes.add(pipeline.scard(c));
            keyCounts.add(pipeline.dbsize());
        }

        assertThat(sizes)
                .map(size -> size.toCompletableFuture().join())
                .isEqualTo(LongStream.rangeClosed(1, 100).boxed().toList());
        assertThat(keyCounts).map(count -> count.toCompletableFuture().join()).containsOnly(1L);
    }

    @Test
    void aBlockingCallSeesTheSameCallersEarlierReactiveRename() {
        RedisReactiveCommands<String, String> reactive = RING.ring().connect().reactive();
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k");

        for (int i = 0; i < 50; i++) {
            redis.set(from, "v" + i);
            reactive.rename(from, to).subscribe();
            assertThat(redis.mget(from, to))
                    .map(value -> value.getValueOrElse(null))
                    .containsExactly(null, "v" + i);
        }
    }

    @Test
    void aFlushRemovesWhatAnEarlierRenameWasStillWriting() {
        RedisAsyncCommands<String, String> pipeline = RING.ring().connect().async();
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k");

        pipeline.set(from, "v");
        RedisFuture<String> renamed = pipeline.rename(from, to);
        pipeline.flushdb().toCompletableFuture().join();

        assertThat(renamed.toCompletableFuture().join()).isEqualTo("OK");
        assertThat(redis.exists(from, to)).isZero();
    }
}
