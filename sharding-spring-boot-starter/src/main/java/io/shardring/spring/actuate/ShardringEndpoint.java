package io.shardring.spring.actuate;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.shardring.KeyLocation;
import io.shardring.RingStatus;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/**
 * Serves {@code /actuator/shardring}. It shows addresses but never credentials. Reading the state asks every node, and
 * blocks for at most the ring's timeout.
 */
@Endpoint(id = "shardring")
public class ShardringEndpoint {
    private final ShardringConnectionFactory factory;

    ShardringEndpoint(ShardringConnectionFactory factory) {
        this.factory = factory;
    }

    @ReadOperation
    public State state() {
        RingStatus ring = factory.getShardring().status();
        return new State(ring.placement(), ring.revision(), ring.epoch(), ring.phase(), null, ring.nodes());
    }

    /** Answers {@code /locate?key=K}. The key is a query parameter because a path cannot carry every character. */
    @ReadOperation
    public @Nullable Location query(@Selector String question, @Nullable String key) {
        if (!question.equals("locate")) {
            return null;
        }
        if (key == null) {
            String reason = "Give the key to locate, as in /locate?key=user:1";
            throw new InvalidEndpointRequestException(reason, reason);
        }
        KeyLocation location = factory.getShardring().locate(key);
        return new Location(key, location.node(), location.address(), location.tag());
    }

    /**
     * The ring's state. As an {@link OperationResponseBody}, it is not reshaped by the application's JSON settings.
     *
     * @param reshard null while no keys move
     */
    public record State(
            RingStatus.PlacementStatus placement,
            int revision,
            long epoch,
            String phase,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Object reshard,

            List<RingStatus.NodeStatus> nodes)
            implements OperationResponseBody {}

    /** Where a key belongs, whether or not it exists. */
    public record Location(String key, String node, String address, String tag) implements OperationResponseBody {}
}
