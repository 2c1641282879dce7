package io.shardring.reshard;

import io.lettuce.core.RedisException;
import io.shardring.placement.Layout;
import io.shardring.resp.ErrorReply;
import io.shardring.ring.Client;
import io.shardring.ring.ConnectionName;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Yaml;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the reshard that this instance's settings ask for, once no instance with other settings is left. */
final class Rollout {
    private static final System.Logger LOG = System.getLogger(Rollout.class.getName());
    private static final Duration LOOK_AGAIN = Duration.ofMillis(500);
    private static final Duration PREFLIGHT_LOCK = Duration.ofSeconds(20);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
    private static final Duration LAST_RETRY = Duration.ofMinutes(1);

    private final Ring ring;
    private final Coordinator coordinator;
    private volatile String reason = "The rollout is being checked.";
    private Duration retry = FIRST_RETRY;
    private long notBefore = System.nanoTime();

    Rollout(Ring ring, Coordinator coordinator) {
        this.ring = ring;
        this.coordinator = coordinator;
    }

    private boolean isAskedFor() {
        return ring.isJoined()
                && ring.settings().revision() > ring.topology().record().revision();
    }

    @Nullable
    ReshardStatus pending() {
        if (!isAskedFor()) {
            return null;
        }
        ShardringSettings settings = ring.settings();
        Layout wanted = settings.layoutAfter(ring.topology().record().to());
        return new ReshardStatus(
                ReshardStatus.State.WAITING,
                settings.revision(),
                0,
                0,
                0,
                null,
                settings.reshard().keysPerSecond(),
                reason,
                Yaml.of(settings.revision(), wanted, RingRecord.addresses(settings.nodes())));
    }

    void step() {
        if (!isAskedFor() || System.nanoTime() - notBefore < 0) {
            return;
        }
        long started = System.nanoTime();
        notBefore = started + LOOK_AGAIN.toNanos();
        try {
            Target target = Target.configured(ring);
            if (isOver(target) && start(target)) {
                // Should the move be cancelled, it is not tried again at once.
                backOff(started);
            }
        } catch (RedisException | ErrorReply | InvalidSettingsException e) {
            waitBecause(String.valueOf(e.getMessage()));
            backOff(started);
        }
    }

    /** A preflight reads every key, so on a large ring it is repeated rarely. */
    private void backOff(long started) {
        long now = System.nanoTime();
        notBefore = now + Math.max(retry.toNanos(), 10 * (now - started));
        retry = retry.multipliedBy(2).compareTo(LAST_RETRY) < 0 ? retry.multipliedBy(2) : LAST_RETRY;
    }

    /** Where the nodes will not list their clients, preflight has more to say. */
    private boolean isOver(Target target) {
        List<ConnectionName> others = ring.loop().awaitEach(target.sources(), node -> Client.list(node.line())).stream()
                .filter(list -> !list.isCompletedExceptionally())
                .flatMap(list -> list.join().stream())
                .flatMap(client -> client.ringName(ring.settings().database()).stream())
                .filter(name -> name.revision() != ring.settings().revision())
                .toList();
        if (!others.isEmpty()) {
            long instances =
                    others.stream().map(ConnectionName::instance).distinct().count();
            waitBecause("The rollout is not over: " + instances + (instances == 1 ? " instance" : " instances")
                    + " with revision "
                    + others.stream()
                            .map(ConnectionName::revision)
                            .distinct()
                            .sorted()
                            .toList() + (instances == 1 ? " is" : " are") + " connected.");
        }
        return others.isEmpty();
    }

    private boolean start(Target target) {
        Control control = new Control(ring, target.from());
        if (!control.lockIfAllowed("preflight", PREFLIGHT_LOCK)) {
            return false;
        }
        try {
            coordinator.begin(target);
            return true;
        } finally {
            control.lockIfAllowed("preflight", Duration.ZERO);
        }
    }

    void waitBecause(String why) {
        if (!why.equals(reason) && isAskedFor()) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Keys are not moving to revision " + ring.settings().revision()
                            + " yet, and the ring serves as it is. " + why);
        }
        reason = why;
    }
}
