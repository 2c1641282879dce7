package io.shardring.spring.actuate;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lettuce.core.RedisException;
import io.shardring.KeyLocation;
import io.shardring.ListedNode;
import io.shardring.Overview;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.reshard.ReshardStatus;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.InvalidSettingsException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** The endpoint's JSON. As {@link OperationResponseBody}s, they are not reshaped by the application's JSON settings. */
final class Answers {
    private Answers() {}

    /** Does the work, and turns what can go wrong into a status and a message. */
    static WebEndpointResponse<OperationResponseBody> of(Supplier<OperationResponseBody> work) {
        try {
            return new WebEndpointResponse<>(work.get());
        } catch (Refused e) {
            return refusal(e.status(), e.getMessage());
        } catch (InvalidSettingsException | CommandRefusedException e) {
            return refusal(400, e.getMessage());
        } catch (ReshardRefusedException e) {
            return refusal(409, e.getMessage());
        } catch (ErrorReply e) {
            return refusal(409, "A node refuses the request: " + e.getMessage());
        } catch (RedisException e) {
            return refusal(503, e.getMessage());
        }
    }

    /** Has a body of its own, because Boot's error page leaves the message out by default. */
    private static WebEndpointResponse<OperationResponseBody> refusal(int status, @Nullable String message) {
        return new WebEndpointResponse<>(new Refusal(String.valueOf(message)), status);
    }

    /**
     * The ring's state, as in {@link Overview} and {@link RingStatus}.
     *
     * @param admin whether the endpoint may change the ring
     */
    public record State(
            RingStatus.PlacementStatus placement,
            int revision,
            long epoch,
            String phase,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            ReshardStatus reshard,

            @Nullable String problem,
            List<RingStatus.NodeStatus> nodes,
            List<String> ejected,
            List<Overview.Instance> instances,
            List<ListedNode> layout,
            String yaml,
            boolean admin,
            boolean showKeys)
            implements OperationResponseBody {

        static State of(Shardring shardring, boolean fresh, boolean admin) {
            Overview overview = shardring.overview(fresh);
            RingStatus ring = overview.ring();
            return new State(
                    ring.placement(),
                    ring.revision(),
                    ring.epoch(),
                    ring.phase(),
                    ring.reshard(),
                    ring.problem(),
                    ring.nodes(),
                    ring.ejected(),
                    overview.instances(),
                    overview.layout(),
                    overview.yaml(),
                    admin,
                    shardring.settings().showKeys());
        }
    }

    /** Where a key belongs, whether or not it exists. */
    record Location(String key, @JsonUnwrapped KeyLocation location) implements OperationResponseBody {}

    /** One of the core's records, with the same fields. */
    record Plain(@JsonUnwrapped Record value) implements OperationResponseBody {}

    /** Why a request was not carried out. */
    record Refusal(String message) implements OperationResponseBody {}
}
