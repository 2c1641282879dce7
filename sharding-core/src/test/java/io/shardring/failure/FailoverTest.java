package io.shardring.failure;

import static io.shardring.failure.Rings.assertOutcomeUnknown;
import static io.shardring.failure.Rings.awaitBlockedClient;
import static io.shardring.failure.Rings.awaitStable;
import static io.shardring.failure.Rings.connections;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.keysOn;
import static io.shardring.failure.Rings.outcome;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.SentinelGroup;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FailoverTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final SentinelGroup group = rig.own(SentinelGroup.start("g", 1, 1));

    /** The timeouts are too long to end any call, so only the promotion can. */
    @Test
    void aPromotionFreesTheCallersOfAFrozenPrimaryWhichGetsNoTrafficWhenItWakes() {
        RedisServer old = group.members().get(0), promoted = group.members().get(1);
        RedisServer plain = rig.own(RedisServer.start());
        Shardring ring = rig.serving(ShardringSettings.builder()
                .nodes(group.url() + "," + plain.address())
                .timeout(Duration.ofMinutes(2))
                .connectTimeout(Duration.ofMinutes(2)));
        List<String> keys = keysOn(ring, "g", 2);
        Incrementer onGroup = rig.own(new Incrementer(ring, keys.get(0)));
        Incrementer onPlain = rig.own(new Incrementer(ring, keyOn(ring, plain.address())));
        RedisFuture<?> pop = ring.connect().async().blpop(0, keys.get(1));
        awaitBlockedClient(old);
        onGroup.awaitProgress();

        old.freeze();
        assertOutcomeUnknown("g", () -> outcome(pop)).hasMessageContaining("promoted");
        onGroup.awaitProgress();
        old.thaw();
        onGroup.awaitProgress();
        onGroup.close();

        patiently().ignoreExceptions().until(() -> connections(old).isEmpty());
        assertThat(Long.valueOf(promoted.direct().get(keys.get(0)))).isBetween(40L, onGroup.mayHaveRun());
        assertThat(onGroup.failures()).hasSize(1);
        assertThat(onPlain.failures()).isEmpty();
    }

    @Test
    void aReshardLosesNoKeyWhenItsSourceAndDestinationFailOverInTheMiddle() {
        SentinelGroup added = rig.own(SentinelGroup.start("h", 1, 1));
        Shardring ring = rig.serving(ShardringSettings.builder()
                .nodes(group.url())
                .reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(500)));
        RedisCommands<String, String> redis = ring.connect().sync();
        Map<String, String> values =
                IntStream.range(0, 2000).boxed().collect(Collectors.toMap(i -> "k" + i, i -> "v" + i));
        redis.mset(values);
        assertThat(redis.waitForReplication(1, 5000)).isEqualTo(1);
        ring.resharding().reshard(ReshardRequest.to(group.url() + "," + added.url()));
        patiently().until(() -> ring.resharding().status().keysMoved() > 0);

        group.primary().kill();
        added.primary().kill();
        assertThat(ring.status().phase()).isEqualTo("MOVING");
        awaitStable(ring);

        assertThat(redis.mget(values.keySet().toArray(String[]::new)).stream()
                        .filter(KeyValue::hasValue)
                        .collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue)))
                .isEqualTo(values);
        assertThat(group.primary().keys())
                .allMatch(key -> ring.locate(key).node().equals("g"));
        assertThat(added.primary().keys())
                .allMatch(key -> ring.locate(key).node().equals("h"));
    }
}
