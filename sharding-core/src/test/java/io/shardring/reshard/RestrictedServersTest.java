package io.shardring.reshard;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitMessage;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.filledKeys;
import static io.shardring.testing.Site.finish;
import static io.shardring.testing.Site.movingTag;
import static io.shardring.testing.Site.node;
import static io.shardring.testing.Site.owners;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Users and servers that lack some commands. */
@Tag("servers")
class RestrictedServersTest {
    @RegisterExtension
    final Site site = new Site();

    @RegisterExtension
    final Site withoutClient = new Site("--rename-command", "CLIENT", "");

    private static String obstacles(ReshardPlan plan) {
        assertThat(plan.ready()).isFalse();
        return plan.findings().toString();
    }

    private static ShardringSettings.Builder offline(ShardringSettings.Builder settings) {
        return settings.revision(2).reshard(ReshardSettings.DEFAULTS.withOverrides(Site.OFFLINE));
    }

    @Test
    void withoutDangerousCommandsTheRingServesAndIsReshardedOfflineByAnotherUser() {
        site.addUser("abc", "app", "+@all -@dangerous");
        Shardring ring = fill(site.start(site.settingsAs("app", "ab")));
        ring.connect().sync().rpush("queue", "job");
        assertThat(ring.connect().sync().blpop(1, "queue").getValue()).isEqualTo("job");
        assertFilled(ring);

        assertThat(obstacles(ring.resharding().plan(site.to("abc")))).contains("+restore", "+client|list", "offline");

        ring.close();
        Shardring admin = site.start(offline(site.settings("abc")));
        awaitRevision(admin, 2);
        admin.close();
        site.assertIntact(site.start(site.settingsAs("app", "abc").revision(2)));
    }

    @Test
    void withoutDangerousCommandsAChangedLayoutStillStopsTheStart() {
        site.addUser("abc", "app", "+@all -@dangerous");
        site.start(site.settingsAs("app", "ab")).close();

        assertThatThrownBy(() -> site.start(site.settingsAs("app", "abc"))).hasMessageContaining("set revision to 2");
    }

    @Test
    void anInstanceWithoutDangerousCommandsFollowsAnotherUsersMove() {
        site.addUser("abc", "app", "+@all -@dangerous");
        Shardring admin = fill(site.start("ab"));
        Shardring restricted = site.start(site.settingsAs("app", "ab"));

        site.reshard(admin, "abc");

        awaitRevision(restricted, 2);
        site.assertIntact(restricted);
    }

    @Test
    void aReadOnlyInstanceFollowsAMoveAndNeverMissesAKey() {
        site.addUser("abc", "reader", "+@read +@connection -@dangerous");
        Shardring ring = site.startSlow("ab");
        Shardring reader = site.start(site.settingsAs("reader", "ab"));
        assertFilled(reader);
        assertThat(obstacles(reader.resharding().plan(site.to("abc")))).contains("write access", "offline");

        site.hold(ring, "abc");

        RedisCommands<String, String> redis = reader.connect().sync();
        assertThatThrownBy(() -> redis.get(movingTag("ab", "abc"))).hasMessageContaining("NOPERM");
        String staying = filledKeys().stream()
                .filter(owners("abc").andThen("a"::equals)::apply)
                .findFirst()
                .orElseThrow();
        assertThat(redis.get(staying)).isEqualTo(staying);
        finish(ring);
        awaitRevision(reader, 2);
        site.assertIntact(reader);
    }

    @Test
    void aReadOnlyInstanceThatStartsFirstFollowsTheRecordOnceThereIsOne() {
        site.addUser("abc", "reader", "+@read +@connection -@dangerous");
        Shardring reader = site.start(site.settingsAs("reader", "ab"));
        assertThat(reader.connect().sync().get("key:1")).isNull();
        assertThat(site.direct("a").dbsize()).isZero();

        site.reshard(fill(site.start("ab")), "abc");

        awaitRevision(reader, 2);
        site.assertIntact(reader);
    }

    @Test
    void withoutClientTheRingServesAndIsReshardedOffline() {
        Shardring ring = fill(withoutClient.start("ab"));
        assertFilled(ring);
        assertThat(obstacles(ring.resharding().plan(withoutClient.to("abc")))).contains("CLIENT LIST", "offline");
        ring.close();

        Shardring waiting = withoutClient.start(withoutClient.settings("abc").revision(2));
        awaitMessage(waiting, "reshard.offline");
        waiting.close();

        Shardring alone = withoutClient.start(offline(withoutClient.settings("abc")));
        awaitRevision(alone, 2);
        withoutClient.assertIntact(alone);
    }

    @Test
    void withoutClientKillThePlanWarnsAndTheMoveRuns() {
        site.addUser("abc", "app", "+@all -client +client|setname +client|list");
        Shardring ring = fill(site.start(site.settingsAs("app", "ab")));

        ReshardPlan plan = ring.resharding().reshard(site.to("abc"));

        assertThat(plan.findings())
                .isNotEmpty()
                .allMatch(finding -> finding.message().contains("CLIENT KILL"));
        awaitRevision(ring, 2);
        site.assertIntact(ring);
    }

    @Test
    void theGrantsThatThePlanNamesAreEnoughForALiveMove() {
        site.addUser("abc", "app", "+@all -@dangerous +restore +info +client|list +client|setname");
        Shardring ring = fill(site.start(site.settingsAs("app", "ab")));

        site.reshard(ring, "bc");

        site.assertIntact(ring);
    }

    @Test
    void withoutScriptsTheRingServesAndThePlanSaysWhatIsMissing() {
        site.addUser("abc", "app", "+@all -@scripting");
        Shardring ring = fill(site.start(site.settingsAs("app", "ab")));

        assertFilled(ring);
        assertThat(obstacles(ring.resharding().plan(site.to("abc")))).contains("+eval");
        assertThatThrownBy(() -> site.start(site.settingsAs("app", "abc"))).hasMessageContaining("already holds keys");
    }

    @Test
    void aUserWhoMayNotReadTheRecordIsToldWhatToGrant() {
        site.addUser("a", "app", "+@all resetkeys ~app:*");

        assertThatThrownBy(() -> site.start(site.settingsAs("app", "a"))).hasMessageContaining("~__ring__:*");
    }

    @Test
    void anInstanceThatCannotNameItsConnectionsRulesOutLiveMoves() {
        RedisServer nameless = site.spare("--rename-command", "CLIENT", "", "--rename-command", "HELLO", "");
        Shardring ring = fill(site.start(site.settings("a").node(node("z", nameless))));

        assertThat(obstacles(ring.resharding().plan(site.to("ab")))).contains("could not name its connections");

        awaitRevision(
                ring,
                ring.resharding().reshard(site.to("ab").with(Site.OFFLINE)).revision());
        site.reshard(ring, "abc");
        site.assertIntact(ring);
    }
}
