package io.shardring.routing;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.Shardring;
import io.shardring.testing.TestRing;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("servers")
class PubSubTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    /** A subscriber on an instance of its own, which lists what it hears as "channel message". */
    private static final class Listener extends RedisPubSubAdapter<String, String> implements AutoCloseable {
        private final Shardring instance = RING.another();
        private final StatefulRedisPubSubConnection<String, String> connection =
                instance.connectPubSub(StringCodec.UTF8);
        private final List<String> heard = new CopyOnWriteArrayList<>();

        Listener() {
            connection.addListener(this);
        }

        @Override
        public void message(String channel, String message) {
            heard.add(channel + " " + message);
        }

        @Override
        public void message(String pattern, String channel, String message) {
            message(channel, message);
        }

        /** All that the nodes have published so far. Each delivers in order, so a marker from each shows the end. */
        List<String> drain() {
            connection.sync().subscribe("end");
            RING.servers().all().forEach(server -> server.direct().publish("end", "marker"));
            eventually().until(() -> Collections.frequency(heard, "end marker") == 3);
            return heard.stream()
                    .filter(message -> !message.equals("end marker"))
                    .toList();
        }

        @Override
        public void close() {
            instance.close();
            eventually()
                    .until(() -> RING.servers().all().stream()
                            .allMatch(server ->
                                    server.direct().pubsubNumsub("end").get("end") == 0));
        }
    }

    @Test
    void eachMessageArrivesOnceAndInItsChannelsOrder() {
        try (Listener listener = new Listener()) {
            listener.connection.sync().subscribe("news");
            listener.connection.sync().psubscribe("room:*");
            List<String> channels =
                    List.of("news", RING.keyOn("a", "room"), RING.keyOn("b", "room"), RING.keyOn("c", "room"));

            for (int i = 0; i < 20; i++) {
                for (String channel : channels) {
                    assertThat(redis.publish(channel, "m" + i)).isEqualTo(1);
                }
            }

            List<String> heard = listener.drain();
            assertThat(channels)
                    .allSatisfy(channel -> assertThat(heard)
                            .filteredOn(message -> message.startsWith(channel + " "))
                            .isEqualTo(IntStream.range(0, 20)
                                    .mapToObj(i -> channel + " m" + i)
                                    .toList()));
        }
    }

    @Test
    void aScriptsMessageArrivesOnceFromWhicheverNodeRanIt() {
        try (Listener listener = new Listener()) {
            listener.connection.sync().subscribe("news");

            for (String node : RING.servers().names()) {
                redis.eval(
                        "return redis.call('PUBLISH', 'news', ARGV[1])",
                        ScriptOutputType.INTEGER,
                        new String[] {RING.keyOn(node, "k")},
                        node);
            }

            assertThat(listener.drain()).containsExactlyInAnyOrder("news a", "news b", "news c");
        }
    }

    @Test
    void nothingArrivesAfterUnsubscribing() {
        try (Listener listener = new Listener()) {
            listener.connection.sync().subscribe("news", "sport");
            listener.connection.sync().unsubscribe("news");

            assertThat(redis.publish("news", "missed")).isZero();
            redis.publish("sport", "heard");

            assertThat(listener.drain()).containsExactly("sport heard");
        }
    }

    @Test
    void keyEventsOfRenamesAndStagedCommandsAreThoseOfOneRedis() {
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k"), union = RING.keyOn("c", "k");
        redis.sadd(from, "member");
        redis.configSet("notify-keyspace-events", "KEA");
        try (Listener listener = new Listener()) {
            listener.connection.sync().psubscribe("__key*");

            redis.rename(from, to);
            redis.sinter(union, to);
            redis.sunionstore(union, to, from);

            assertThat(listener.drain())
                    .containsExactlyInAnyOrder(
                            "__keyevent@0__:rename_from " + from, "__keyspace@0__:" + from + " rename_from",
                            "__keyevent@0__:rename_to " + to, "__keyspace@0__:" + to + " rename_to",
                            "__keyevent@0__:sunionstore " + union, "__keyspace@0__:" + union + " sunionstore");
        } finally {
            redis.configSet("notify-keyspace-events", "");
        }
    }
}
