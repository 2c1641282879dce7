package io.shardring.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.Shardring;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.resp.Bytes;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Site;
import io.shardring.verify.Verification.State;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VerifierTest {
    private static final PlacementSettings OLD =
            PlacementSettings.of("twemproxy").withHash("murmur");

    @RegisterExtension
    final Site site = new Site();

    private static Verification verify(ShardringSettings.Builder settings) {
        return Verifier.run(settings.build(), progress -> {});
    }

    private void fillAsTheOldTool() {
        Layout layout = site.settings("abc").placement(OLD).build().layout();
        Placement placement = layout.placement();
        Site.filledKeys().stream()
                .collect(Collectors.groupingBy(
                        key -> layout.names().get(placement.owner(Bytes.of(key))),
                        Collectors.toMap(key -> key, key -> key)))
                .forEach((node, values) -> site.direct(node).mset(values));
    }

    @Test
    void aFleetOfAnotherToolIsRecognisedAndLeftAsItIs() {
        fillAsTheOldTool();
        site.addUser("abc", "reader", "+@read +@connection");
        List<Verification> progress = new ArrayList<>();

        Verification found = Verifier.run(site.settingsAs("reader", "abc").build(), progress::add);

        long misplaced = List.of("a", "b", "c").stream()
                .mapToLong(node -> site.server(node).keys().stream()
                        .map(Site.owners("abc"))
                        .filter(owner -> !owner.equals(node))
                        .count())
                .sum();
        assertThat(found.state()).isEqualTo(State.MISPLACED);
        assertThat(found.misplaced()).isEqualTo(misplaced);
        assertThat(found.recorded()).isFalse();
        assertThat(found.nodes().get(0).examples())
                .containsExactlyInAnyOrder("\"key:*\" belongs on \"b\"", "\"key:*\" belongs on \"c\"");
        assertThat(found.fits()).singleElement().satisfies(fit -> {
            assertThat(fit.share()).isEqualTo(1);
            assertThat(fit.yaml())
                    .contains(
                            "type: twemproxy", "hash: murmur", site.server("c").address());
        });
        assertThat(found.toString()).doesNotContain("secret");
        assertThat(progress).allMatch(step -> step.state() == State.RUNNING);
        assertThat(progress.get(progress.size() - 1).expected()).isEqualTo(Site.KEYS);
        assertThat(verify(site.settings("abc").placement(OLD)).summary())
                .isEqualTo("All 3,000 keys are where the layout in the settings looks.");
        assertThat(site.servers().all())
                .allMatch(server -> server.direct().keys("__ring__:*").isEmpty());

        assertThatThrownBy(() -> site.start(site.settings("abc")))
                .hasMessageContainingAll(
                        "twemproxy (hash murmur, distribution ketama) fits 100%",
                        found.fits().get(0).yaml());
    }

    @Test
    void keysWithNoPlaceAreCountedEvenOnTheFirstNode() {
        assertThat(verify(site.settings("ab")).summary()).contains("no keys in database 0, so any layout passes");
        site.direct("a").set("user:2", "");
        site.direct("a").set("settings", "");

        ShardringSettings.Builder byId =
                site.settings("ab").placement(PlacementSettings.of("modulo").withHash("numeric-id"));

        Verification found = verify(byId);

        assertThat(found.state()).isEqualTo(State.MISPLACED);
        assertThat(found.nodes().get(0).placeless()).isEqualTo(1);
        assertThat(found.nodes().get(0).examples())
                .singleElement()
                .asString()
                .contains("\"settings\" has no node", "no numeric id");
        assertThatThrownBy(() -> site.start(byId))
                .hasMessageContainingAll("has no node for 1 of the 2", "\"settings\"", "no numeric id");
    }

    @Test
    void aNodeThatCannotBeScannedIsNamed() {
        fillAsTheOldTool();
        site.addUser("a", "app", "+@all");
        site.addUser("b", "app", "+@all -scan");
        site.server("c").kill();

        Verification found = verify(site.settingsAs("app", "abc").placement(OLD));

        assertThat(found.state()).isEqualTo(State.INCOMPLETE);
        assertThat(found.scanned()).isEqualTo(site.server("a").keys().size());
        assertThat(found.summary())
                .contains(
                        "Node \"b\" could not be scanned: it answers NOPERM",
                        "Node \"c\" could not be scanned: cannot connect");
    }

    @Test
    void theRecordCountsWhateverTheSettingsSay() {
        Site.fill(site.start("abc")).close();

        Verification found = verify(ShardringSettings.builder()
                .node(NodeSettings.of(site.server("b").address()))
                .placement(OLD));

        assertThat(found.state()).isEqualTo(State.OK);
        assertThat(found.recorded()).isTrue();
        assertThat(found.scanned()).isEqualTo(Site.KEYS);
        assertThat(found.nodes()).extracting(Verification.NodeReport::name).containsExactlyInAnyOrder("a", "b", "c");

        Verification copy = verify(ShardringSettings.builder().node(Site.node("b", site.copyOf("b"))));

        assertThat(copy.state()).isEqualTo(State.INCOMPLETE);
        assertThat(copy.scanned()).isEqualTo(site.server("b").keys().size());
        assertThat(copy.summary()).contains("is not dialled");
    }

    @Test
    void duringAMoveAKeyMayBeOnEitherOwnerButNowhereElse() {
        Shardring ring = site.startSlow("ab");
        site.hold(ring, "abc");
        ring.connect().sync().mget(Site.filledKeys().subList(0, 500).toArray(String[]::new));
        assertThat(site.server("c").keys()).isNotEmpty();

        assertThat(ring.verify(progress -> {}).state()).isEqualTo(State.OK);
        assertThat(verify(site.settings("ab")).scanned()).isEqualTo(Site.KEYS);

        String moving = Site.movingTag("ab", "abc");
        site.direct(Site.owners("ab").apply(moving).equals("a") ? "b" : "a").set(moving, "");

        assertThat(ring.verify(progress -> {}).misplaced()).isEqualTo(1);
    }

    @Test
    void aReshardDuringTheScanSpoilsTheAnswer() {
        Shardring ring = Site.fill(site.start("ab"));

        Verification found = ring.verify(progress -> {
            if (ring.status().revision() == 1) {
                site.reshard(ring, "abc");
            }
        });

        assertThat(found.state()).isEqualTo(State.INCOMPLETE);
        assertThat(found.summary()).contains("The layout changed during the scan");
    }
}
