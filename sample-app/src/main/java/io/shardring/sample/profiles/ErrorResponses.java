package io.shardring.sample.profiles;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.redis.RedisSystemException;
import org.springframework.data.redis.connection.RedisPipelineException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Turns failures into problem documents that say what went wrong. */
@RestControllerAdvice
class ErrorResponses extends ResponseEntityExceptionHandler {
    @ExceptionHandler
    ProblemDetail redisFailed(DataAccessException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, describe(failure));
    }

    /** Such as an id that the placement has no node for. */
    @ExceptionHandler
    ProblemDetail refused(InvalidDataAccessApiUsageException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, describe(failure));
    }

    @Override
    protected @Nullable ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException failure, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(
                status,
                "The body must be a JSON object with the text \"name\", and optionally \"email\" and \"city\".");
        return handleExceptionInternal(failure, problem, headers, status, request);
    }

    /** Looks inside the two exceptions that have a fixed phrase for a message. */
    static String describe(Throwable failure) {
        boolean wrapper = failure instanceof RedisPipelineException || failure instanceof RedisSystemException;
        Throwable cause = failure.getCause();
        return wrapper && cause != null ? describe(cause) : String.valueOf(failure.getMessage());
    }
}
