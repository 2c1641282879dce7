package io.shardring.reshard;

import static io.shardring.testing.Invariants.assertEachKeyLivesOnlyOnItsOwner;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.Shardring;
import io.shardring.settings.ProxySettings;
import io.shardring.settings.ReshardSettings;
import io.shardring.testing.Differential;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import io.shardring.testing.Wire;
import io.shardring.testing.WireDriver;
import io.shardring.testing.Workload;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clients of the Redis protocol port, while the ring changes again and again. Set {@code -Dlayouts} to run longer. */
class PortReshardTest {
    private static final int LAYOUTS = Integer.getInteger("layouts", 3);

    @RegisterExtension
    final Site site = new Site("--hz", "500");

    @Test
    void clientsOfBothVersionsAreAnsweredAsByOneRedis() {
        Shardring ring = site.start(site.settings("ab").reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(500)));
        int port = ring.openProxy(ProxySettings.onPort(0)).port();
        RedisServer server = site.spare("--hz", "500");
        Workload workload = new Workload(Long.getLong("seed", 1), server.majorVersion())
                .withoutWatches()
                .keepingScriptLoaded();
        try (Wire two = new Wire(port);
                Wire three = new Wire(port).speaking(3);
                Wire plainTwo = new Wire(server.port());
                Wire plainThree = new Wire(server.port()).speaking(3);
                StatefulRedisConnection<byte[], byte[]> plainData = server.connect(ByteArrayCodec.INSTANCE)) {
            List<Differential> ways = List.of(
                    new Differential(new WireDriver(two, true), new WireDriver(plainTwo, false)),
                    new Differential(new WireDriver(three, true), new WireDriver(plainThree, false)),
                    new Differential(new WireDriver(two, false), new WireDriver(plainTwo, false)));

            Churn.during(
                    site,
                    ring,
                    LAYOUTS,
                    () -> ways.forEach(way -> way.assertSameOutcomes(workload.next(60).stream()
                            .filter(ContinualReshardTest::isExactDuringAMove)
                            .toList())));

            Differential.assertSameData(ring.connect(ByteArrayCodec.INSTANCE), plainData);
            assertEachKeyLivesOnlyOnItsOwner(ring, site.servers());
        }
    }

    @Test
    void aBlockedClientAndASubscriberMissNothing() {
        Shardring ring = site.start("ab");
        int port = ring.openProxy(ProxySettings.onPort(0)).port();
        AtomicInteger sent = new AtomicInteger();
        try (Wire producer = new Wire(port).speaking(3);
                Wire consumer = new Wire(port);
                Wire subscriber = new Wire(port)) {
            subscriber.call("PSUBSCRIBE", "*");

            Churn.during(site, ring, LAYOUTS, () -> {
                String name = "queue:" + sent.incrementAndGet() % 5, text = sent.toString();
                consumer.send("BLPOP", name, "0");
                producer.call("RPUSH", name, text);
                producer.call("PUBLISH", name, text);
                assertThat(consumer.next()).isEqualTo(Wire.encode(name, text));
                assertThat(subscriber.next()).isEqualTo(Wire.encode("pmessage", "*", name, text));
            });
        }
    }

    /** The epoch is acknowledged only when the new nodes have answered, and by then the command is blocked anew. */
    @Test
    void blockedClientsWaitOnWhetherTheirKeysMoveOrStay() {
        Shardring ring = site.start("a");
        int port = ring.openProxy(ProxySettings.onPort(0)).port();
        List<Wire> clients = IntStream.range(0, 12)
                .mapToObj(i -> new Wire(port).send("BZPOPMIN", "z" + i, "0"))
                .toList();
        eventually().until(() -> site.server("a").info("blocked_clients").equals("12"));

        site.reshard(ring, "aabcd");

        for (int i = 0; i < clients.size(); i++) {
            try (Wire client = clients.get(i)) {
                ring.connect().sync().zadd("z" + i, 1.5, "m");
                assertThat(client.next()).isEqualTo(Wire.encode("z" + i, "m", "1.5"));
            }
        }
    }
}
