package io.shardring.ring;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitMessage;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.node;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.reshard.ReshardRequest;
import io.shardring.reshard.ReshardStatus;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Site;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A start on a recorded ring, with an equal, higher or lower revision in the settings. */
class RevisionTest {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void anotherLayoutAtTheSameRevisionStopsTheStartAndSaysWhatToSet() {
        fill(site.start("abc")).close();

        assertThatThrownBy(() -> site.start("abcd"))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContainingAll("set revision to 2", site.server("c").address())
                .hasMessageFindingMatch("\\bd\\b.*about 2\\d% of the keys");
        assertThat(List.of(
                        site.settings("ab"),
                        site.settings("abbc"),
                        site.settings("abc").virtualNodes(10)))
                .allSatisfy(changed ->
                        assertThatThrownBy(() -> site.start(changed)).hasMessageContaining("set revision to 2"));
        assertThat(site.direct("d").dbsize()).isZero();
    }

    @Test
    void keysMoveOnlyWhenTheLastInstanceWithALowerRevisionHasGone() {
        Shardring first = fill(site.start("ab"));
        Shardring last = site.start("ab");
        Shardring canary = site.start(site.settings("bcd").revision(2));

        awaitMessage(canary, "2 instances with revision [1]");
        first.close();
        awaitMessage(canary, "1 instance", "revision [1]");
        assertThat(canary.resharding().status().state()).isEqualTo(ReshardStatus.State.WAITING);
        assertFilled(canary);
        assertThat(site.server("c").keys()).isEmpty();

        Shardring second = site.start(site.settings("bcd").revision(2));
        last.close();
        awaitRevision(canary, 2);
        awaitRevision(second, 2);
        site.assertIntact(second);
        assertThat(site.server("a").keys()).isEmpty();
        assertThat(canary.resharding().status()).isNull();
    }

    @Test
    void aRolloutWhosePreflightFailsKeepsServingSaysWhyAndTriesAgain() {
        fill(site.start("ab")).close();
        site.server("c").kill();

        Shardring ring = site.start(site.settings("abc").revision(2));
        awaitMessage(ring, "Node \"c\"", "does not answer");
        assertFilled(ring);

        site.server("c").restart();
        awaitRevision(ring, 2);
        site.assertIntact(ring);
    }

    @Test
    void aHigherRevisionWithTheSameLayoutIsJustRecorded() {
        fill(site.start("ab")).close();

        Shardring ring = site.start(site.settings("ab").revision(7));

        awaitRevision(ring, 7);
        site.assertIntact(ring);
    }

    @Test
    void twoLayoutsThatClaimTheSameHigherRevisionHideNoKey() {
        Shardring old = fill(site.start("ab"));
        Shardring one = site.start(site.settings("abc").revision(2));
        Shardring other = site.start(site.settings("abd").revision(2));

        old.close();

        awaitRevision(one, 2);
        awaitRevision(other, 2);
        site.assertIntact(one);
        site.assertIntact(other);
    }

    @Test
    void aLowerRevisionFollowsTheRecord() {
        Shardring ring = fill(site.start("ab"));
        site.reshard(ring, "bcd");
        ring.close();

        Shardring older = site.start("ab");

        assertThat(older.status().revision()).isEqualTo(2);
        assertThat(older.resharding().status()).isNull();
        site.assertIntact(older);
    }

    @Test
    void aNodeThatLeftLongAgoStillLeadsAnOldDeploymentToTheRing() {
        Shardring ring = fill(site.start("a"));
        site.reshard(ring, "b");
        site.reshard(ring, "cd");
        ring.close();

        site.assertIntact(site.start("a"));
    }

    @Test
    void anOldDeploymentFindsANameThatHasComeBackOnAnotherServer() {
        Shardring ring = fill(site.start("ab"));
        site.reshard(ring, "a");
        ring.resharding().reshard(ReshardRequest.to(List.of(node("a", site.server("a")), node("b", site.server("c")))));
        awaitRevision(ring, 3);
        ring.close();

        assertFilled(site.start("ab"));
    }

    @Test
    void aMoveThatLostItsOnlyInstanceIsFinishedByTheNextStart() {
        Shardring slow = site.startSlow("ab");
        slow.resharding().reshard(site.to("bc"));
        slow.close();

        Shardring next = site.start(site.settings("bc").revision(2));

        awaitRevision(next, 2);
        site.assertIntact(next);
    }

    @Test
    void namingTheOnlyNodeWhileGrowingMovesNothingAndSaysToKeepItsName() {
        fill(site.start(ShardringSettings.builder().nodes(site.server("a").address())))
                .close();

        Shardring ring = site.start(site.settings("abc").revision(2));

        awaitMessage(ring, "keep that name", site.server("a").address());
        assertFilled(ring);
    }

    @Test
    void aChangedLayoutIsFoundAtFirstContactIfNoNodeAnsweredAtTheStart() {
        fill(site.start("a")).close();
        site.direct("a").save();
        site.server("a").kill();
        Shardring ring = site.start("ab");

        site.server("a").restart();

        eventually().untilAsserted(() -> assertThat(ring.refusal()).contains("set revision to 2"));
        assertThatThrownBy(() -> fill(ring)).isInstanceOf(CommandRefusedException.class);
        assertThat(site.direct("b").dbsize()).isZero();
    }
}
