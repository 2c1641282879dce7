package io.shardring.benchmark;

/** Ends the run with a message that needs no stack trace. */
final class BenchmarkException extends RuntimeException {
    BenchmarkException(String message) {
        super(message);
    }
}
