package io.shardring.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shardring.Shardring;
import io.shardring.testing.Site;
import io.shardring.verify.Verification;
import io.shardring.verify.Verification.State;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackgroundScanTest {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void aSlowScanShowsItsProgressToAllRequestsAndAFailedOneIsNotKept() {
        Shardring ring = Site.fill(site.start("ab"));
        AtomicInteger scans = new AtomicInteger();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        BackgroundScan<Verification> verifier = new BackgroundScan<>("verify", progress -> {
            scans.incrementAndGet();
            return ring.verify(progress.andThen(step -> released.join()));
        });

        for (boolean refresh : new boolean[] {false, true, true}) {
            assertThat(verifier.report(refresh).findings().state()).isEqualTo(State.RUNNING);
        }
        released.complete(true);

        await().until(() -> verifier.report(false).findings().state() == State.OK);
        assertThat(verifier.report(false).findings().scanned()).isEqualTo(Site.KEYS);
        assertThat(scans).hasValue(1);

        ring.close();

        assertThatThrownBy(() -> verifier.report(true)).hasMessageContaining("closed");
        assertThatThrownBy(() -> verifier.report(false)).hasMessageContaining("closed");
        assertThat(scans).hasValue(3);
    }
}
