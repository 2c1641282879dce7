package io.shardring.testing;

import static io.shardring.testing.TestRing.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.Shardring;
import java.util.List;

/** What must hold on the servers whenever no key is moving. */
public final class Invariants {
    private Invariants() {}

    /** Each key is on its owner alone, and no claim or scratch key is left. The ring must use database 0. */
    public static void assertEachKeyLivesOnlyOnItsOwner(Shardring ring, RedisServers servers, String... dead) {
        for (String name : servers.names()) {
            if (!List.of(dead).contains(name)) {
                RedisServer server = servers.get(name);
                try (StatefulRedisConnection<byte[], byte[]> direct = server.connect(ByteArrayCodec.INSTANCE)) {
                    assertThat(direct.sync().keys("*").stream()
                                    .filter(key -> !ring.locate(key).node().equals(name))
                                    .map(key -> new String(key, ISO_8859_1))
                                    .filter(key -> !key.startsWith("__ring__:")))
                            .as("keys on %s that it does not own", name)
                            .isEmpty();
                }
                eventually()
                        .untilAsserted(() -> assertThat(server.direct().keys("__ring__:*"))
                                .as("the ring's own keys on %s", name)
                                .isSubsetOf("__ring__:record", "__ring__:control"));
            }
        }
    }
}
