package io.shardring.spring.actuate;

import io.shardring.spring.ShardringConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.ReadinessState;

/**
 * Refuses traffic while the ring refuses every command, so that a deployment with wrong settings does not replace one
 * that works. An unreachable node does not count: every instance would leave service at once, for one node's keys.
 *
 * <p>It looks when it is asked. An event would not do, because Boot's own "accepting" at the end of the start could
 * follow it.
 */
final class RingAvailability extends ApplicationAvailabilityBean {
    private final ObjectProvider<ShardringConnectionFactory> factories;

    RingAvailability(ObjectProvider<ShardringConnectionFactory> factories) {
        this.factories = factories;
    }

    @Override
    public <S extends AvailabilityState> @Nullable AvailabilityChangeEvent<S> getLastChangeEvent(Class<S> type) {
        AvailabilityChangeEvent<S> last = super.getLastChangeEvent(type);
        return last != null && last.getState() == ReadinessState.ACCEPTING_TRAFFIC && aRingRefuses()
                ? new AvailabilityChangeEvent<>(this, type.cast(ReadinessState.REFUSING_TRAFFIC))
                : last;
    }

    private boolean aRingRefuses() {
        return factories.stream()
                .anyMatch(
                        factory -> factory.isRunning() && factory.getShardring().refusal() != null);
    }
}
