package io.shardring.spring.actuate;

import io.shardring.reshard.Resharding;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * The routes of {@code /actuator/shardring}. It shows addresses but never credentials. A plan or a reshard blocks while
 * every key is scanned. What needs a request's headers is added by {@link MvcFront} or {@link WebFluxFront}.
 */
@WebEndpoint(id = ShardringEndpoint.ID)
public class ShardringEndpoint {
    static final String ID = "shardring";
    static final String ADMIN = "sharding.redis.admin.enabled";

    private final Questions questions;
    private final Changes changes;

    ShardringEndpoint(ShardringConnectionFactory factory, boolean admin) {
        questions = new Questions(factory::getShardring, admin);
        changes = new Changes(factory::getShardring, admin);
    }

    @ReadOperation
    public Answers.State state() {
        return questions.state();
    }

    /**
     * The key is a query parameter because a path cannot carry every character. All parameters are text, so that a bad
     * one gets an answer that says what is wrong.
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
        boolean proposes = virtualNodes != null || layout.values().stream().anyMatch(Objects::nonNull);
        return Answers.of(() -> switch (question) {
            case "locate" -> questions.locate(key);
            case "map" -> proposes ? questions.map(ReshardRequests.fromQuery(layout, virtualNodes)) : questions.map();
            case "plan" -> questions.plan(ReshardRequests.fromQuery(layout, virtualNodes));
            case "verify" -> questions.verify(refresh);
            case "big-keys" -> questions.bigKeys();
            default -> throw new Refused(404, "GET takes /locate, /map, /plan, /verify and /big-keys.");
        });
    }

    /**
     * Because it has a body parameter, Actuator demands a JSON content type for every action, and a browser sends none
     * to another site without that site's consent.
     *
     * @param body the request's JSON text; see {@link WholeBody}
     */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> command(@Selector String action, @Nullable String body) {
        return Answers.of(() -> switch (action) {
            case "map" -> questions.map(ReshardRequests.fromBody(body));
            case "plan" -> questions.plan(ReshardRequests.fromBody(body));
            case "big-keys" -> questions.findBigKeys();
            case "reshard" -> changes.reshard(body);
            case "pause" -> changes.steer(Resharding::pause);
            case "resume" -> changes.steer(Resharding::resume);
            case "throttle" -> changes.steer(move -> move.throttle(ReshardRequests.keysPerSecond(body)));
            case "reverse" -> changes.steer(Resharding::reverse);
            default ->
                throw new Refused(
                        404, "POST takes /reshard, /pause, /resume, /throttle, /reverse, /plan, /map and /big-keys.");
        });
    }

    /** One of the dashboard's files. */
    @ReadOperation(produces = "*/*")
    public WebEndpointResponse<byte[]> file(@Selector String folder, @Selector String name) {
        return Assets.at("/" + folder + "/" + name)
                .map(asset -> new WebEndpointResponse<>(asset.content(), asset.type()))
                .orElseGet(() -> new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND));
    }
}
