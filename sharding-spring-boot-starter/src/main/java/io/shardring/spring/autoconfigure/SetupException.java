package io.shardring.spring.autoconfigure;

/** Stops the start. It has no cause, because the exceptions that lead to it can repeat a password. */
final class SetupException extends RuntimeException {
    private final String description;
    private final String action;

    SetupException(String description, String action) {
        super(description + " " + action);
        this.description = description;
        this.action = action;
    }

    /** A fault in one property, given by its full name. */
    static SetupException invalid(Object property, String problem, String action) {
        return new SetupException("Invalid setting " + property + ": " + problem, action);
    }

    String description() {
        return description;
    }

    String action() {
        return action;
    }
}
