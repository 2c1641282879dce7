package io.shardring.spring.importer;

/** Input that cannot be used. The message gives the cause and the cure, and never a password. */
public final class BadInputException extends IllegalArgumentException {
    public BadInputException(String message) {
        super(message);
    }
}
