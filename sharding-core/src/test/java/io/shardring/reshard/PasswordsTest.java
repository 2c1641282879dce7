package io.shardring.reshard;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitMessage;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shardring.Shardring;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Site;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A reshard uses passwords, and never shows or stores them. */
class PasswordsTest {
    private static final String PASSWORD = "hunter2";

    @RegisterExtension
    final Site site = new Site("--requirepass", PASSWORD);

    private String url(String node, String password) {
        return "redis://:" + password + "@" + site.server(node).address();
    }

    @Test
    void aPasswordInAUrlReachesNeitherThePlanNorTheRecordNorAMessage() {
        Shardring ring = fill(site.start(ShardringSettings.builder().nodes(url("a", PASSWORD))));
        ReshardRequest request =
                ReshardRequest.to(site.server("a").address(), site.server("b").address());

        ReshardPlan plan = ring.resharding().plan(request);
        ReshardPlan started = ring.resharding().reshard(request);
        awaitRevision(ring, 2);

        assertFilled(ring);
        assertThat(plan.ready()).isTrue();
        assertThat(plan.findings().toString()).contains("a plan sends none to a new address");
        Throwable changed = catchThrowable(() ->
                site.start(ShardringSettings.builder().nodes(url("a", PASSWORD)).revision(2)));
        assertThat(changed).hasMessageContaining("another layout");
        assertThat(List.of(
                                plan,
                                started,
                                ring.status(),
                                changed,
                                site.direct("b").hgetall("__ring__:record"))
                        .toString())
                .doesNotContain(PASSWORD);
    }

    @Test
    void aRequestWithAPasswordIsRefusedWithoutRepeatingIt() {
        Shardring ring = site.start(site.settings("a").password(PASSWORD));

        assertThat(List.of(
                        url("b", PASSWORD),
                        url("b", PASSWORD) + "/x y",
                        PASSWORD + "@" + site.server("b").address()))
                .allSatisfy(url -> assertThatThrownBy(() -> ring.resharding().plan(ReshardRequest.to(url)))
                        .hasMessageNotContaining(PASSWORD));
    }

    @Test
    void aNewNodeWithItsOwnPasswordJoinsThroughTheSettings() {
        fill(site.start(site.settings("a").password(PASSWORD))).close();
        NodeSettings own = node("b", site.spare("--requirepass", "its-own"));

        Shardring mistaken = site.start(site.settings("a")
                .password(PASSWORD)
                .node(own.authenticated(null, "mistyped"))
                .revision(2));
        awaitMessage(mistaken, "Node \"b\"", "WRONGPASS");
        assertThat(mistaken.status().toString()).doesNotContain("mistyped", PASSWORD);
        mistaken.close();

        Shardring ring = site.start(site.settings("a")
                .password(PASSWORD)
                .node(own.authenticated(null, "its-own"))
                .revision(2));
        awaitRevision(ring, 2);
        assertFilled(ring);
    }
}
