package io.shardring.spring.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shardring.error.CommandRefusedException;
import io.shardring.spring.testing.RingApp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.redis.connection.RedisPipelineException;
import org.springframework.data.redis.core.RedisCallback;

class RefusalTest {
    @RegisterExtension
    static final RingApp APP = new RingApp();

    private static final byte[] CART = "cart:7".getBytes(UTF_8);
    private static final byte[] ORDER = "order:7".getBytes(UTF_8);
    private static final byte[] BOOK = "book".getBytes(UTF_8);

    @BeforeEach
    void fillTheCart() {
        APP.redis().opsForSet().add("cart:7", "book");
    }

    @Test
    void aBlockingCallIsRefused() {
        assertRefused(catchThrowable(() -> APP.redis().opsForSet().move("cart:7", "book", "order:7")));
    }

    @Test
    void aReactiveCallIsRefused() {
        assertRefused(catchThrowable(() ->
                APP.reactive().opsForSet().move("cart:7", "book", "order:7").block()));
    }

    @Test
    void aRawCommandIsRefused() {
        assertRefused(catchThrowable(() ->
                APP.redis().execute((RedisCallback<?>) connection -> connection.execute("SMOVE", CART, ORDER, BOOK))));
    }

    @Test
    void aPipelineFailsWithTheRefusalAsItsCause() {
        Throwable failure = catchThrowable(() -> APP.redis().executePipelined((RedisCallback<?>)
                connection -> connection.setCommands().sMove(CART, ORDER, BOOK)));

        assertThat(failure).isInstanceOf(RedisPipelineException.class).hasMessageContaining("SMOVE");
        assertRefused(failure.getCause());
    }

    @Test
    void redisOwnErrorsKeepTheirText() {
        assertThatThrownBy(() -> APP.redis().opsForValue().get("cart:7"))
                .rootCause()
                .hasMessageStartingWith("WRONGTYPE");
    }

    private static void assertRefused(Throwable failure) {
        assertThat(failure)
                .isInstanceOf(InvalidDataAccessApiUsageException.class)
                .hasMessageContainingAll("SMOVE", "cart:7", "order:7", "hash tag")
                .hasCauseInstanceOf(CommandRefusedException.class);
        assertThat(APP.storedKeys()).containsExactly("cart:7");
    }
}
