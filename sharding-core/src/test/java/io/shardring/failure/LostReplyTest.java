package io.shardring.failure;

import static io.shardring.failure.Rings.assertOutcomeUnknown;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.connections;
import static io.shardring.failure.Rings.outcome;
import static io.shardring.failure.Rings.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.settings.LettuceSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Relay;
import io.shardring.testing.Traffic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LostReplyTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(1);

    /** Breaks the connection after Redis has run the increment of {@code counter}, and before its reply. */
    private void assertRunsOnceWithItsOutcomeUnknown(Shardring ring, Supplier<CompletionStage<?>> increment) {
        Relay relay = rig.relay(servers.get("a"));
        try (Fault lost = relay.swallow(Traffic.REPLIES.from("INCR"))) {
            CompletionStage<?> call = increment.get();
            lost.awaitHit();
            patiently().until(() -> servers.get("a").direct().exists("counter") == 1);
            relay.cut();
            assertOutcomeUnknown("a", () -> outcome(call));
        }
        awaitServing(ring);
        assertThat(ring.connect().sync().get("counter")).isEqualTo("1");
    }

    @Test
    void aWriteWhoseReplyIsLostIsNotSentAgain() {
        Shardring ring = rig.serving(rig.relayed(servers));

        assertRunsOnceWithItsOutcomeUnknown(ring, () -> ring.connect().async().incr("counter"));
    }

    @Test
    void aTransactionWhoseReplyIsLostIsNotSentAgain() {
        Shardring ring = rig.serving(rig.relayed(servers));
        RedisAsyncCommands<String, String> redis = ring.connect().async();

        assertRunsOnceWithItsOutcomeUnknown(ring, () -> {
            redis.multi();
            redis.incr("counter");
            return redis.exec();
        });
    }

    @Test
    void lettucesOptionsCannotSwitchReplayOn() {
        Shardring ring = rig.serving(rig.relayed(servers)
                .lettuce(LettuceSettings.DEFAULTS.withOptions(options -> options.autoReconnect(true)
                        .replayFilter(command -> false)
                        .disconnectedBehavior(ClientOptions.DisconnectedBehavior.ACCEPT_COMMANDS))));

        assertRunsOnceWithItsOutcomeUnknown(ring, () -> ring.connect().async().incr("counter"));
        // A connection that Lettuce had opened again by itself would be a second one.
        patiently()
                .during(Duration.ofMillis(200))
                .until(() -> connections(servers.get("a")).size() == 1);
    }

    @Test
    void anErrorWhileAReplyIsDecodedGivesNobodyAnotherCallersReply() throws Throwable {
        Shardring ring = rig.serving(servers.settings());
        RedisAsyncCommands<String, String> plain = ring.connect().async();
        plain.rpush("list", "first", "poison", "last");
        IntStream.range(0, 100).forEach(i -> plain.set("k" + i, "v" + i));
        RedisAsyncCommands<String, String> fragile = ring.connect(new StringCodec(UTF_8) {
                    @Override
                    public String decodeValue(ByteBuffer bytes) {
                        String value = super.decodeValue(bytes);
                        if (value.equals("poison")) {
                            throw new StackOverflowError(value);
                        }
                        return value;
                    }
                })
                .async();

        RedisFuture<List<String>> poisoned = fragile.lrange("list", 0, -1);
        List<RedisFuture<String>> later = IntStream.range(0, 100)
                .mapToObj(i -> (i % 2 == 0 ? fragile : plain).get("k" + i))
                .toList();

        assertThatThrownBy(() -> outcome(poisoned)).isInstanceOf(StackOverflowError.class);
        for (int i = 0; i < later.size(); i++) {
            assertThat(outcome(later.get(i))).isEqualTo("v" + i);
        }
    }
}
