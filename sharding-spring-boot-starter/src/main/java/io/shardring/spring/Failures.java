package io.shardring.spring;

import io.shardring.error.CallTimeoutException;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.OverloadedException;
import io.shardring.error.ShardringException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.RedisSystemException;

/**
 * Turns the ring's failures into Spring's, with the same message and the original as the cause. Spring's own
 * translation would replace the message with a fixed phrase.
 */
final class Failures {
    private Failures() {}

    static DataAccessException translate(ShardringException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof CommandRefusedException) {
            return new InvalidDataAccessApiUsageException(message, failure);
        }
        if (failure instanceof NodeUnavailableException) {
            return new RedisConnectionFailureException(message, failure);
        }
        if (failure instanceof CallTimeoutException) {
            return new QueryTimeoutException(message, failure);
        }
        if (failure instanceof OverloadedException) {
            return new TransientDataAccessResourceException(message, failure);
        }
        return new RedisSystemException(message, failure);
    }
}
