package io.shardring.spring.actuate;

import io.shardring.BigKeys;
import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.verify.Verification;
import java.util.Collections;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The requests that change nothing, and so need no switch. */
final class Questions {
    private final Supplier<Shardring> ring;
    private final boolean admin;
    private final BackgroundScan<Verification> verification;
    private final BackgroundScan<BigKeys> bigKeys;

    Questions(Supplier<Shardring> ring, boolean admin) {
        this.ring = ring;
        this.admin = admin;
        verification =
                new BackgroundScan<>("shardring-verify", progress -> ring.get().verify(progress));
        bigKeys = new BackgroundScan<>(
                "shardring-big-keys", progress -> ring.get().findBigKeys(progress));
    }

    Answers.State state() {
        return Answers.State.of(ring.get(), false, admin);
    }

    OperationResponseBody locate(@Nullable String key) {
        if (key == null) {
            throw new InvalidSettingsException("key", "No key is given.", "Ask as in /locate?key=user:1.");
        }
        return new Answers.Location(key, ring.get().locate(key));
    }

    OperationResponseBody map() {
        return new Answers.Plain(ring.get().map());
    }

    OperationResponseBody map(ReshardRequest proposal) {
        return new Answers.Plain(ring.get().resharding().preview(proposal));
    }

    OperationResponseBody plan(ReshardRequest proposal) {
        return new Answers.Plain(ring.get().resharding().plan(proposal));
    }

    OperationResponseBody verify(@Nullable String refresh) {
        return verification.report(new Fields("", Collections.singletonMap("refresh", refresh)).flag("refresh"));
    }

    /** Starts a scan, unless one is running. */
    OperationResponseBody findBigKeys() {
        return bigKeys.report(true);
    }

    OperationResponseBody bigKeys() {
        return bigKeys.latest().map(OperationResponseBody.class::cast).orElseGet(() -> new Answers.Plain(BigKeys.NONE));
    }
}
