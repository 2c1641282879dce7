package io.shardring.spring.actuate;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lettuce.core.RedisException;
import io.shardring.KeyLocation;
import io.shardring.RingStatus;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.reshard.ReshardPlan;
import io.shardring.reshard.ReshardStatus;
import io.shardring.reshard.Resharding;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * Serves {@code /actuator/shardring}. It shows addresses but never credentials. Reading the state asks every node, and
 * blocks for at most the ring's timeout; a plan or a reshard blocks while every key is scanned.
 */
@WebEndpoint(id = ShardringEndpoint.ID)
public class ShardringEndpoint {
    static final String ID = "shardring";
    static final String ADMIN = "sharding.redis.admin.enabled";

    private final ShardringConnectionFactory factory;
    private final boolean admin;
    private final BackgroundVerifier verifier;

    ShardringEndpoint(ShardringConnectionFactory factory, boolean admin) {
        this.factory = factory;
        this.admin = admin;
        verifier = new BackgroundVerifier(progress -> factory.getShardring().verify(progress));
    }

    @ReadOperation
    public State state() {
        RingStatus ring = factory.getShardring().status();
        return new State(
                ring.placement(),
                ring.revision(),
                ring.epoch(),
                ring.phase(),
                ring.reshard(),
                ring.problem(),
                ring.nodes(),
                ring.ejected());
    }

    /**
     * Answers {@code /locate?key=K}, {@code /plan?nodes=...} and {@code /verify}. The key is a query parameter because a
     * path cannot carry every character. All parameters are text, so that a bad one gets an answer that says what is wrong.
     */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> query(
            @Selector String question,
            @Nullable String key,
            @Nullable String nodes,
            @Nullable String revision,
            @Nullable String placement,
            @Nullable String virtualNodes,
            @Nullable String force,
            @Nullable String offline,
            @Nullable String lost,
            @Nullable String refresh) {
        Map<String, @Nullable String> layout = new HashMap<>();
        layout.put("nodes", nodes);
        layout.put("placement", placement);
        layout.put("revision", revision);
        layout.put("force", force);
        layout.put("offline", offline);
        layout.put("lost", lost);
        return switch (question) {
            case "locate" -> answer(() -> locate(key));
            case "plan" -> answer(() -> new Plan(resharding().plan(ReshardRequests.fromQuery(layout, virtualNodes))));
            case "verify" ->
                answer(() ->
                        verifier.report(new Fields("", Collections.singletonMap("refresh", refresh)).flag("refresh")));
            default -> refusal(404, "GET takes /locate, /plan and /verify.");
        };
    }

    /**
     * Starts or steers a reshard. Because it has a body parameter, Actuator demands a JSON content type for every
     * action, and a browser sends none to another site without that site's consent.
     *
     * @param body the request's JSON text; see {@link WholeBody}
     */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> command(@Selector String action, @Nullable String body) {
        if (!admin) {
            return refusal(403, "Changes through the endpoint are switched off. Set " + ADMIN + "=true to allow them.");
        }
        return switch (action) {
            case "reshard" -> answer(() -> new Plan(resharding().reshard(ReshardRequests.fromBody(body))));
            case "pause" -> answer(() -> stateAfter(resharding()::pause));
            case "resume" -> answer(() -> stateAfter(resharding()::resume));
            case "reverse" -> answer(() -> new Reversal(resharding().reverse(), state()));
            default -> refusal(404, "POST takes /reshard, /pause, /resume and /reverse.");
        };
    }

    private Resharding resharding() {
        return factory.getShardring().resharding();
    }

    private Location locate(@Nullable String key) {
        if (key == null) {
            throw new InvalidSettingsException("key", "No key is given.", "Ask as in /locate?key=user:1.");
        }
        KeyLocation location = factory.getShardring().locate(key);
        return new Location(key, location.node(), location.address(), location.tag());
    }

    private State stateAfter(Runnable action) {
        action.run();
        return state();
    }

    private static WebEndpointResponse<OperationResponseBody> answer(Supplier<OperationResponseBody> work) {
        try {
            return new WebEndpointResponse<>(work.get());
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
     * The ring's state. As an {@link OperationResponseBody}, it is not reshaped by the application's JSON settings.
     *
     * @param reshard null while no change of layout is under way or asked for
     * @param problem why no command is served; otherwise absent
     * @param ejected the names of nodes that {@code eject-after} has taken out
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
            List<String> ejected)
            implements OperationResponseBody {}

    /** Where a key belongs, whether or not it exists. */
    public record Location(String key, String node, String address, String tag) implements OperationResponseBody {}

    /** What a change of layout would move, or has begun to move. */
    public record Plan(@JsonUnwrapped ReshardPlan plan) implements OperationResponseBody {}

    /** The settings that match the layout that the keys go back to, and the state. */
    public record Reversal(
            @Nullable String yaml, @JsonUnwrapped State state) implements OperationResponseBody {}

    /** Why a request was not carried out. */
    public record Refusal(String message) implements OperationResponseBody {}
}
