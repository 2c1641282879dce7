package io.shardring.reshard;

import static io.shardring.testing.Invariants.assertEachKeyLivesOnlyOnItsOwner;
import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.filledKeys;
import static io.shardring.testing.Site.owners;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Site;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of change, from the plan to the end of the move. */
class LayoutChangesTest {
    @RegisterExtension
    final Site site = new Site();

    @ParameterizedTest(name = "{0} to {1}")
    @CsvSource({"abc,abcd", "abc,ac", "abc,bc", "abc,abd", "abc,abbbc", "aab,bccd", "ab,cd", "abcd,d"})
    void thePlanCountsExactlyTheKeysThatThenMove(String from, String to) {
        Shardring ring = fill(site.start(from));
        UnaryOperator<String> before = owners(from);
        UnaryOperator<String> after = owners(to);
        Map<String, Long> expected = filledKeys().stream()
                .filter(key -> !before.apply(key).equals(after.apply(key)))
                .collect(Collectors.groupingBy(key -> before.apply(key) + after.apply(key), Collectors.counting()));

        ReshardPlan plan = ring.resharding().plan(site.to(to));

        assertThat(plan.findings()).isEmpty();
        assertThat(plan.keys()).isEqualTo(Site.KEYS);
        assertThat(plan.moves().stream()
                        .collect(Collectors.toMap(move -> move.from() + move.to(), ReshardPlan.Move::keys)))
                .isEqualTo(expected);
        assertThat(plan.bytesToMove()).isBetween(plan.keysToMove() * 16, plan.keysToMove() * 200);
        assertThat(ring.status().epoch()).isOne();

        site.reshard(ring, to);

        site.assertIntact(ring);
        assertThat(filledKeys()).allMatch(key -> ring.locate(key).node().equals(after.apply(key)));
    }

    @Test
    void theNumberOfVirtualNodesCanChange() {
        Shardring ring = fill(site.start("abc"));

        ReshardPlan plan = ring.resharding()
                .reshard(new ReshardRequest(
                        site.nodes("abc"),
                        PlacementSettings.DEFAULTS.withVirtualNodes(40),
                        null,
                        ReshardOverrides.NONE));
        awaitRevision(ring, 2);

        assertThat(plan.keysToMove()).isPositive();
        assertThat(plan.yaml()).contains("revision: 2", "virtual-nodes: 40");
        site.assertIntact(site.start(site.settings("abc").virtualNodes(40).revision(2)));
    }

    @Test
    void bareAddressesKeepTheirNodesNamesAndWeights() {
        Shardring ring = fill(site.start("abb"));
        String added = site.server("c").address();

        ReshardPlan plan = ring.resharding()
                .plan(ReshardRequest.to(
                        site.server("a").address(), site.server("b").address(), added));

        assertThat(plan.moves()).extracting(ReshardPlan.Move::to).containsOnly(added);
        assertThat(plan.yaml()).contains("name: 'b'", "weight: 2");
    }

    @Test
    void bareAddressesKeepTheLabelsOfAFleetThatWasTakenOver() {
        String a = site.server("a").address();
        String b = site.server("b").address();
        String c = site.server("c").address();
        Shardring ring = fill(site.start(ShardringSettings.builder()
                .placement(PlacementSettings.of("jedis").withHashTag("{}"))
                .node(NodeSettings.of(a).named(a).weighted(2))
                .node(NodeSettings.of(b))));

        ReshardPlan plan = ring.resharding().plan(ReshardRequest.to(a, b, c));

        assertThat(plan.moves()).extracting(ReshardPlan.Move::to).containsOnly(c);
        assertThatThrownBy(() -> ring.resharding().plan(ReshardRequest.to(b, c)))
                .hasMessageContaining("one label");
        assertThat(ring.resharding()
                        .plan(ReshardRequest.to(a, b).with(PlacementSettings.of("ring")))
                        .findings())
                .isEmpty();
        assertThat(ring.resharding()
                        .plan(ReshardRequest.to(a, b).with(PlacementSettings.of("twemproxy")))
                        .findings())
                .singleElement()
                .asString()
                .contains("WARNING", "can come apart");
    }

    @Test
    void aHashOfAMillionFieldsArrivesWholeAfterAWarning() {
        Shardring ring = site.start(site.settings("a").reshard(ReshardSettings.DEFAULTS.withKeySizeLimit(1L << 30)));
        RedisCommands<String, String> redis = ring.connect().sync();
        redis.eval(
                "for i = 1, 1e6 do local n = string.format('%d', i) redis.call('HSET', KEYS[1], n, n) end",
                ScriptOutputType.VALUE, "big:12345");

        ReshardPlan plan = ring.resharding().reshard(site.to("b"));
        awaitRevision(ring, 2);

        assertThat(plan.bigKeys()).singleElement().satisfies(big -> {
            assertThat(big.key()).contains("big:").doesNotContain("12345");
            assertThat(big.pauseMillis()).isPositive();
        });
        assertThat(plan.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(ReshardPlan.Severity.WARNING);
            assertThat(finding.message()).contains("pause");
        });
        assertThat(redis.hlen("big:12345")).isEqualTo(1_000_000);
        assertThat(redis.hget("big:12345", "999999")).isEqualTo("999999");
        assertEachKeyLivesOnlyOnItsOwner(ring, site.servers());
    }

    @ParameterizedTest
    @CsvSource({"a,bc", "c,ab", "a,bcd"})
    void aNodeThatIsGoneForGoodIsRemovedByForce(String lost, String to) {
        Shardring ring = fill(site.start("abc"));
        Shardring other = site.start("abc");
        site.server(lost).kill();
        assertThatThrownBy(() -> ring.resharding().reshard(site.to(to).with(Site.FORCE)))
                .hasMessageContainingAll("does not answer", "name it as lost");

        ring.resharding().reshard(site.to(to).with(new ReshardOverrides(false, false, Set.of(lost))));
        awaitRevision(other, 2);

        assertThat(other.connect().sync().keys("*").stream().sorted().toList())
                .isEqualTo(filledKeys().stream()
                        .filter(Predicate.not(owners("abc").andThen(lost::equals)::apply))
                        .sorted()
                        .toList());
        assertFilled(fill(other));
        assertEachKeyLivesOnlyOnItsOwner(other, site.servers(), lost);
    }

    @Test
    void aLostNodeCanBeRemovedThroughTheSettings() {
        fill(site.start("abc")).close();
        site.server("a").kill();

        Shardring ring = site.start(site.settings("bc")
                .revision(2)
                .reshard(ReshardSettings.DEFAULTS.withOverrides(new ReshardOverrides(false, false, Set.of("a")))));

        awaitRevision(ring, 2);
        assertFilled(fill(ring));
        assertEachKeyLivesOnlyOnItsOwner(ring, site.servers(), "a");
    }

    @Test
    void aLostNodeThatComesBackWithItsOldDataDoesNotDivideTheRing() {
        Shardring ring = fill(site.start("ab"));
        site.direct("a").save();
        site.server("a").kill();
        ring.resharding().reshard(site.to("b").with(new ReshardOverrides(false, false, Set.of("a"))));
        awaitRevision(ring, 2);
        ring.connect().sync().flushdb();

        site.server("a").restart();

        assertThat(site.start("ab").connect().sync().dbsize()).isZero();
        assertThatThrownBy(() -> ring.resharding().reshard(site.to("ab"))).isInstanceOf(ReshardRefusedException.class);
    }

    @Test
    void aServerThatIsOutOfMemoryCanBeJoinedAndRelieved() {
        site.direct("a").mset(filledKeys().stream().collect(Collectors.toMap(key -> key, key -> key)));
        site.direct("a").configSet("maxmemory", "1");
        Shardring ring = site.start("a");

        site.reshard(ring, "abc");

        site.assertIntact(ring);
    }
}
