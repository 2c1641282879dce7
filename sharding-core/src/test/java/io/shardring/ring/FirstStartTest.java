package io.shardring.ring;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.filledKeys;
import static io.shardring.testing.Site.node;
import static io.shardring.testing.Site.owners;
import static io.shardring.testing.TestRing.eventually;
import static io.shardring.testing.TestRing.inParallel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.settings.ExistingKeys;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A start on servers that hold no record yet. */
class FirstStartTest {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void aNodeInClusterModeStopsTheStart() {
        RedisServer clustered = site.spare("--cluster-enabled", "yes");

        assertThatThrownBy(() -> site.start(ShardringSettings.builder().node(Site.node("a", clustered))))
                .hasMessageContaining("cluster-enabled no");
    }

    private void fillOnePlainRedis() {
        site.direct("a").mset(filledKeys().stream().collect(Collectors.toMap(key -> key, key -> key)));
        // The last command must not look like that of an application that bypasses the ring.
        site.direct("a").ping();
    }

    @Test
    void oneFullRedisBesideEmptyOnesStopsTheStartAndRecordsNothing() {
        fillOnePlainRedis();

        assertThatThrownBy(() -> site.start("abc"))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContainingAll("Node \"a\"", "already holds keys", "raise revision", "existing-keys");
        assertThat(site.servers().all())
                .allMatch(server -> server.direct().keys("__ring__:*").isEmpty());
    }

    @Test
    void oneFullRedisBecomesARingOfOneAndThenOfSeveral() {
        fillOnePlainRedis();
        String full = site.server("a").address();
        site.start(ShardringSettings.builder().nodes(full)).close();

        Shardring ring = site.start(ShardringSettings.builder()
                .nodes(full, site.server("b").address(), site.server("c").address())
                .revision(2));
        awaitRevision(ring, 2);

        assertFilled(ring);
        assertThat(ring.status().nodes())
                .hasSize(3)
                .allSatisfy(node -> assertThat(node.keys()).isBetween(800L, 1200L));
    }

    @Test
    void existingKeysCanBeIgnored() {
        fillOnePlainRedis();

        Shardring ring = site.start(site.settings("abc").existingKeys(ExistingKeys.IGNORE));

        assertThat(ring.connect().sync().exists(filledKeys().toArray(String[]::new)))
                .isEqualTo(filledKeys().stream()
                        .map(owners("abc"))
                        .filter("a"::equals)
                        .count());
    }

    @Test
    void keysThatAreWhereTheLayoutLooksAreAccepted() {
        filledKeys().stream()
                .collect(Collectors.groupingBy(owners("abc"), Collectors.toMap(key -> key, key -> key)))
                .forEach((node, keys) -> site.direct(node).mset(keys));

        site.assertIntact(site.start("abc"));
    }

    @Test
    void racingStartsWithOneLayoutAllJoinOneRing() {
        List<Object> started = inParallel(() -> site.start("abc"), () -> site.start("cba"), () -> site.start("bca"));

        fill((Shardring) started.get(0));
        assertThat(started).allSatisfy(ring -> assertFilled((Shardring) ring));
        assertThat(Stream.of("a", "b", "c")
                        .map(name -> site.direct(name).hget("__ring__:record", "record"))
                        .distinct())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"abc,ab", "abc,bcd"})
    void ofRacingStartsWithTwoLayoutsExactlyOneServes(String one, String other) {
        site.servers();

        List<Object> outcomes = inParallel(() -> startOrFailure(one), () -> startOrFailure(other));

        assertThat(outcomes)
                .filteredOn(InvalidSettingsException.class::isInstance)
                .hasSize(1);
        assertThat(outcomes)
                .filteredOn(Shardring.class::isInstance)
                .singleElement()
                .satisfies(ring -> assertFilled(fill((Shardring) ring)));
    }

    private Object startOrFailure(String layout) {
        try {
            return site.start(layout);
        } catch (InvalidSettingsException e) {
            return e;
        }
    }

    @Test
    void oneServerUnderTwoNamesStopsTheStart() {
        RedisServer twoAddresses = site.spare("--bind", "127.0.0.1", "127.0.0.2");
        ShardringSettings.Builder settings = ShardringSettings.builder()
                .node(node("a", twoAddresses))
                .node(NodeSettings.of("127.0.0.2:" + twoAddresses.port()).named("b"));

        assertThatThrownBy(() -> site.start(settings)).hasMessageContaining("\"a\" and \"b\" are one server");
    }

    @Test
    void aNewRingServesOnlyOnceAllItsNodesHaveAnswered() {
        site.server("c").kill();
        Shardring ring = site.start("abc");
        RedisCommands<String, String> redis = ring.connect().sync();

        assertThat(ring.status().phase()).isEqualTo("STARTING");
        assertThat(ring.refusal()).isNull();
        assertThat(filledKeys().subList(0, 20))
                .allSatisfy(key -> assertThatThrownBy(() -> redis.set(key, "v"))
                        .isInstanceOf(NodeUnavailableException.class)
                        .hasMessageContaining("\"c\""));

        site.server("c").restart();
        eventually().ignoreExceptions().untilAsserted(() -> fill(ring));
        site.assertIntact(ring);
    }

    @Test
    void aCheckThatFailsAtFirstContactRefusesEveryCommand() {
        fillOnePlainRedis();
        site.direct("a").save();
        site.server("a").kill();
        Shardring ring = site.start("abc");

        site.server("a").restart();

        eventually().untilAsserted(() -> assertThat(ring.refusal()).contains("already holds keys"));
        assertThatThrownBy(() -> ring.connect().sync().get("key:1"))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContaining("already holds keys");
    }
}
