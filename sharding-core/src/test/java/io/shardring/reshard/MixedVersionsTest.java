package io.shardring.reshard;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.embedded.core.ExecutableProvider;

/** An older server cannot restore what a newer one dumps. The older one is the Redis 6.2 that embedded-redis bundles. */
class MixedVersionsTest {
    @RegisterExtension
    final Site site = new Site();

    private final String oldAddress = "127.0.0.1:" + RedisServer.freePort();
    private Process old;

    @BeforeEach
    void startAnOldServer() throws IOException {
        assumeTrue(site.server("a").majorVersion() >= 7, "A newer server than the bundled one");
        String program = ExecutableProvider.newJarResourceProvider().get().getPath();
        old = new ProcessBuilder(
                        program, "--bind", "127.0.0.1", "--port", oldAddress.split(":")[1], "--save", "")
                .start();
        assertThat(old.inputReader().lines().anyMatch(line -> line.contains("Ready to accept")))
                .isTrue();
    }

    @AfterEach
    void stopTheOldServer() {
        if (old != null) {
            old.destroyForcibly();
        }
    }

    @Test
    void keysMoveToANewerServerWithAWarningAndNeverBack() {
        Shardring ring = fill(site.start(ShardringSettings.builder().nodes(oldAddress)));

        ReshardPlan plan = ring.resharding().reshard(site.to("a"));
        awaitRevision(ring, 2);

        assertThat(plan.findings().toString()).contains("cannot be reversed");
        site.assertIntact(ring);
        assertThatThrownBy(() ->
                        ring.resharding().reshard(ReshardRequest.to(oldAddress).with(Site.FORCE)))
                .hasMessageContaining("at least as new");
    }

    @Test
    void aReversalThatCouldNeverFinishIsRefused() {
        Shardring ring =
                fill(site.start(ShardringSettings.builder().nodes(oldAddress).reshard(Site.SLOW)));
        site.hold(ring, "a");
        assertFilled(ring);

        assertThatThrownBy(ring.resharding()::reverse).isInstanceOf(ReshardRefusedException.class);
        assertFilled(ring);
    }
}
