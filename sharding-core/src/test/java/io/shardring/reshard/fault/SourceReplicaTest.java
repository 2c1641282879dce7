package io.shardring.reshard.fault;

import static io.shardring.reshard.fault.Schedule.FIRST_VALUE;
import static io.shardring.reshard.fault.Schedule.firstReply;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.error.NodeUnavailableException;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Relay;
import io.shardring.testing.Traffic;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SourceReplicaTest {
    @AutoClose
    private final Schedule play = new Schedule();

    /** If that replica were promoted, a reversal would keep its copy in place of the write. */
    @Test
    void aMovedKeyIsNotWrittenWhileItsSourcesReplicaStillHasTheOldCopy() {
        String key = play.key;
        play.beginPaused("b");
        RedisCommands<String, String> x =
                play.instance("x", Duration.ofSeconds(3)).connect().sync();
        try (Relay replication = Relay.to(play.nodes.server("a"));
                RedisServer replica = RedisServer.start("--replicaof", "127.0.0.1", "" + replication.port())) {
            eventually().until(() -> "up".equals(replica.info("master_link_status")));
            eventually().until(() -> play.nodes.direct("a").info("replication").contains("state=online"));
            Fault lagging = replication.hold(Traffic.REPLIES);

            // The first try moves the key. The second finds the source without it, and must wait just the same.
            for (int tries = 0; tries < 2; tries++) {
                assertThatThrownBy(() -> x.incr(key))
                        .isInstanceOf(NodeUnavailableException.class)
                        .hasMessageContaining("0 of the 1 replicas of node \"a\"");
                play.assertHolders("b");
            }
            assertThat(replica.direct().get(key)).isEqualTo(FIRST_VALUE);
            lagging.lift();

            assertThat(firstReply(() -> x.incr(key))).isEqualTo(42);
            assertThat(replica.direct().get(key)).isNull();
        }
    }
}
