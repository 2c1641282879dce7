package io.shardring.spring.actuate;

import io.shardring.Shardring;
import io.shardring.reshard.Resharding;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The requests that change the ring. Each is refused unless {@code admin} is set. */
record Changes(Supplier<Shardring> ring, boolean admin) {

    OperationResponseBody reshard(@Nullable String body) {
        return new Answers.Plain(resharding().reshard(ReshardRequests.fromBody(body)));
    }

    /** Gives the state after the action. */
    Answers.State steer(Consumer<Resharding> action) {
        action.accept(resharding());
        return Answers.State.of(ring.get(), true, admin);
    }

    private Resharding resharding() {
        if (!admin) {
            throw new Refused(
                    403,
                    "Changes through the endpoint are switched off. Set " + ShardringEndpoint.ADMIN
                            + "=true to allow them.");
        }
        return ring.get().resharding();
    }
}
