package io.shardring.ring;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.node;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Relay;
import io.shardring.testing.Site;
import io.shardring.testing.Traffic;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Names that lead to other servers than the record says. */
class AddressesTest {
    @RegisterExtension
    final Site site = new Site();

    @BeforeEach
    void recordARing() {
        fill(site.start("abc")).close();
    }

    private String record() {
        return site.direct("a").hget("__ring__:record", "record");
    }

    private List<String> connectionsReceived() {
        return site.servers().all().stream()
                .map(server -> server.info("total_connections_received"))
                .toList();
    }

    private ShardringSettings.Builder copies(String... names) {
        ShardringSettings.Builder settings = ShardringSettings.builder();
        Stream.of(names).forEach(name -> settings.node(node(name, site.copyOf(name))));
        return settings;
    }

    @Test
    void aNewAddressIsUsedAndNotRecorded() {
        String before = record();
        RedisServer moved = site.copyOf("c");
        site.server("c").kill();

        assertFilled(site.start(site.settings("ab").node(node("c", moved))));
        assertThat(record()).isEqualTo(before);
    }

    @Test
    void aNewAddressIsRefusedWhileTheOldServerStillAnswers() {
        assertThat(List.of(site.copyOf("c"), site.server("d")))
                .allSatisfy(other -> assertThatThrownBy(
                                () -> site.start(site.settings("ab").node(node("c", other))))
                        .isInstanceOf(InvalidSettingsException.class)
                        .hasMessageContainingAll(
                                "still answers", site.server("c").address()));
        assertThat(site.direct("d").dbsize()).isZero();
    }

    private ShardringSettings.Builder swapped() {
        return site.settings("a").node(node("b", site.server("c"))).node(node("c", site.server("b")));
    }

    @Test
    void swappedNamesStopTheStart() {
        assertThatThrownBy(() -> site.start(swapped())).isInstanceOf(InvalidSettingsException.class);
        assertThatThrownBy(() -> site.start(swapped().revision(2))).isInstanceOf(InvalidSettingsException.class);
        site.assertIntact(site.start("abc"));
    }

    @Test
    void swappedNamesAreFoundWhenTheirServersComeBack() {
        for (String name : List.of("b", "c")) {
            site.direct(name).save();
            site.server(name).kill();
        }
        Shardring ring = site.start(swapped());

        site.server("b").restart();

        eventually().untilAsserted(() -> assertThat(ring.refusal()).contains("is the server of node \"b\""));
    }

    @Test
    void aNodeOfAnotherRingStopsTheStart() {
        site.start(ShardringSettings.builder().node(node("c", site.server("d"))))
                .close();
        site.server("c").kill();

        assertThatThrownBy(() -> site.start(site.settings("ab").node(node("c", site.server("d")))))
                .isInstanceOf(InvalidSettingsException.class);
    }

    @Test
    void aRestoredSnapshotServesAndReshardsWithoutDiallingTheOriginals() {
        ShardringSettings.Builder staging = copies("a", "b", "c");
        List<String> before = connectionsReceived();

        Shardring ring = site.start(staging);
        assertFilled(ring);
        ring.resharding()
                .reshard(ReshardRequest.to(
                        ring.locate("key:1").address(), site.spare().address()));
        awaitRevision(ring, 2);

        assertFilled(ring);
        assertFilled(site.start(staging));
        assertThat(connectionsReceived()).isEqualTo(before);
    }

    @Test
    void aRestoredSnapshotWithANameMissingStopsTheStartAndPrintsTheNames() {
        ShardringSettings.Builder staging = copies("a", "b").revision(2);
        List<String> before = connectionsReceived();

        assertThatThrownBy(() -> site.start(staging))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContainingAll("may be a copy", "name: 'c'");
        assertThat(connectionsReceived()).isEqualTo(before);
    }

    @Test
    void aSnapshotTakenDuringAMoveIsFinishedOnTheCopiesAlone() {
        Shardring original = site.start(site.settings("abc").reshard(Site.SLOW));
        site.hold(original, "abcd");
        original.close();
        ShardringSettings.Builder staging = copies("a", "b", "c", "d").revision(2);
        List<String> before = connectionsReceived();

        Shardring ring = site.start(staging);
        Site.finish(ring);

        assertFilled(ring);
        assertThat(connectionsReceived()).isEqualTo(before);
    }

    @Test
    void aSnapshotOfANodeThatHasLeftDoesNotLeadToTheOriginals() {
        Shardring original = site.start("abc");
        site.reshard(original, "ab");
        original.close();
        ShardringSettings.Builder staging = copies("a", "b", "c");
        List<String> before = connectionsReceived();

        assertFilled(site.start(staging));
        assertThat(connectionsReceived()).isEqualTo(before);
    }

    @Test
    void aRecordedAddressThatIsNotTrustedIsDialledByNothing() {
        try (Relay a = Relay.to(site.server("a"));
                Relay b = Relay.to(site.server("b"));
                Relay c = Relay.to(site.server("c"));
                Relay d = Relay.to(site.server("d"))) {
            Shardring far = site.start(ShardringSettings.builder()
                    .clientName("far")
                    .node(via("a", a))
                    .node(via("b", b))
                    .node(via("c", c)));
            Queue<String> heard = Site.listen(far, "news:*");
            Fault dialled = d.watch(Traffic.ALL.of("far"));
            Shardring near = site.start("abc");
            List<Fault> outage =
                    Stream.of(a, b, c).map(relay -> relay.refuse(Traffic.ALL)).toList();
            List<NodeSettings> grown = Stream.concat(site.nodes("abc").stream(), Stream.of(via("d", d)))
                    .toList();
            near.resharding().reshard(ReshardRequest.to(grown));
            awaitRevision(near, 2);
            outage.forEach(Fault::lift);
            awaitRevision(far, 2);
            String reason = "add it to this instance's nodes";

            eventually().until(() -> site.direct("a").publish("news:a", "back") > 0 && !heard.isEmpty());
            assertThat(far.findBigKeys(progress -> {}).errors()).anyMatch(error -> error.contains(reason));
            assertThatThrownBy(far.connect().sync()::scriptKill).hasMessageContaining(reason);
            assertThatThrownBy(() -> far.resharding().plan(site.to("abc")))
                    .isInstanceOf(ReshardRefusedException.class)
                    .hasMessageContaining(reason);
            assertThat(dialled.isHit()).isFalse();
        }
    }

    private static NodeSettings via(String name, Relay relay) {
        return NodeSettings.of(relay.address()).named(name);
    }
}
