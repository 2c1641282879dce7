package io.shardring.reshard;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.node;
import static io.shardring.testing.Site.owners;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ReshardSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What stops a reshard, and what force overrides. */
class PreflightTest {
    @RegisterExtension
    final Site site = new Site();

    private Shardring ring;

    @BeforeEach
    void startARing() {
        ring = fill(site.start(site.settings("ab").reshard(ReshardSettings.DEFAULTS.withKeySizeLimit(100_000))));
    }

    private void assertRefused(ReshardRequest request, ReshardPlan.Severity severity, String text) {
        ReshardPlan plan = ring.resharding().plan(request);
        assertThat(plan.ready()).isFalse();
        assertThat(plan.findings())
                .anyMatch(finding ->
                        finding.severity() == severity && finding.message().contains(text));
        assertThatThrownBy(() -> ring.resharding().reshard(request))
                .isInstanceOf(ReshardRefusedException.class)
                .hasMessageContaining(text);
        assertThat(ring.status().epoch()).isOne();
    }

    private void assertBlocked(ReshardRequest request, String text) {
        ReshardOverrides given = request.overrides();
        assertRefused(
                request.with(new ReshardOverrides(true, given.offline(), given.lost())),
                ReshardPlan.Severity.BLOCKER,
                text);
    }

    private void assertNeedsForce(String text) {
        assertRefused(site.to("abc"), ReshardPlan.Severity.FORCEABLE, text);
        ring.resharding().reshard(site.to("abc").with(Site.FORCE));
        awaitRevision(ring, 2);
        assertFilled(ring);
    }

    private ReshardRequest adding(NodeSettings... more) {
        return ReshardRequest.to(
                Stream.concat(site.nodes("ab").stream(), Stream.of(more)).toList());
    }

    private static String keyOwnedBy(String now, String afterwards) {
        return IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "other:" + i)
                .filter(key -> owners("ab").apply(key).equals(now)
                        && owners("abc").apply(key).equals(afterwards))
                .findFirst()
                .orElseThrow();
    }

    private void writeDirectly(String node, String key) {
        site.direct(node).set(key, "stray");
        site.direct(node).ping();
    }

    @Test
    void aNewNodeMustAnswer() {
        site.server("c").kill();

        assertBlocked(site.to("abc"), "does not answer");
    }

    @Test
    void aNewNodeMustBeEmpty() {
        writeDirectly("c", "left-over");

        assertBlocked(site.to("abc"), "holds 1 key");
    }

    @Test
    void aNewNodeMustBeAPrimary() {
        site.direct("c").replicaof("127.0.0.1", site.server("d").port());

        assertBlocked(site.to("abc"), "is a replica");
    }

    @Test
    void aNewNodeMustNotBelongToAnotherRing() {
        site.start("c").close();

        assertBlocked(site.to("abc"), "another ring");
    }

    @Test
    void twoNewNamesMustNotLeadToOneServer() {
        RedisServer twoAddresses = site.spare("--bind", "127.0.0.1", "127.0.0.2");

        assertBlocked(
                adding(
                        node("c", twoAddresses),
                        NodeSettings.of("127.0.0.2:" + twoAddresses.port()).named("d")),
                "are one server");
    }

    @Test
    void aNodeCannotBeRenamedOrReaddressed() {
        NodeSettings a = node("a", site.server("a"));

        assertBlocked(ReshardRequest.to(List.of(a, node("z", site.server("b")))), "keep that name");
        assertBlocked(ReshardRequest.to(List.of(a, node("b", site.server("c")))), "give that server a new name");
    }

    @Test
    void aNodeThatAnswersCannotBeGivenUp() {
        assertBlocked(site.to("a").with(new ReshardOverrides(false, false, Set.of("b"))), "but it answers");
    }

    @Test
    void anOfflineReshardNeedsTheOtherInstancesStopped() {
        site.start("ab");

        assertBlocked(site.to("abc").with(Site.OFFLINE), "still connected");
    }

    @Test
    void aStrayKeyThatWouldReplaceTheRealOneBlocks() {
        writeDirectly("a", keyOwnedBy("b", "c"));

        assertBlocked(site.to("a"), "would take the place");
    }

    @Test
    void otherStrayKeysNeedForceAndStayWhereTheyAre() {
        String key = keyOwnedBy("b", "c");
        ring.connect().sync().set(key, "real");
        writeDirectly("a", key);

        assertNeedsForce("does not own");

        assertThat(ring.connect().sync().get(key)).isEqualTo("real");
        assertThat(site.direct("a").get(key)).isEqualTo("stray");
    }

    @Test
    void aKeyOverTheSizeLimitNeedsForce() {
        ring.connect().sync().set(keyOwnedBy("a", "c"), "x".repeat(200_000));

        assertNeedsForce("key-size-limit");

        assertThat(ring.connect().sync().strlen(keyOwnedBy("a", "c"))).isEqualTo(200_000);
    }

    @Test
    void aClientThatBypassesTheRingIsListedAndNeedsForce() {
        site.direct("a").clientSetname("legacy");
        site.direct("a").get("key:1");

        assertThat(ring.resharding().plan(site.to("abc")).otherClients())
                .extracting(client -> client.node() + " " + client.name() + " " + client.lastCommand())
                .containsExactly("a legacy get");
        assertNeedsForce("without the starter");
    }

    @Test
    void aDestinationWithTooLittleRoomNeedsForce() {
        Stream.of("a", "b")
                .forEach(node -> IntStream.range(0, 100)
                        .forEach(i -> ring.connect().sync().set(node + i, "x".repeat(80_000))));
        site.direct("c").configSet("maxmemory", "4mb");

        assertRefused(site.to("abc"), ReshardPlan.Severity.FORCEABLE, "has room for");
    }

    @Test
    void aRequestNeedsAHigherRevisionAndAStableRing() {
        assertThatThrownBy(() -> ring.resharding()
                        .reshard(new ReshardRequest(
                                site.nodes("abc"), PlacementSettings.DEFAULTS, 1, ReshardOverrides.NONE)))
                .hasMessageContaining("needs a higher one");
        ring.close();
        Shardring slow = site.startSlow("ab");
        site.hold(slow, "abc");

        assertThatThrownBy(() -> slow.resharding().reshard(site.to("abd"))).hasMessageContaining("still moving");
    }

    @Test
    void aNewNodeMustLetItsRecordBeRead() {
        writeDirectly("c", "__ring__:record");

        assertBlocked(site.to("abc"), "cannot be checked (WRONGTYPE");
    }
}
