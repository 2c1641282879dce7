package io.shardring.spring.autoconfigure;

import io.shardring.settings.InvalidSettingsException;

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

    /** The core names a setting without the prefix. */
    static SetupException invalid(InvalidSettingsException fault) {
        return invalid(ShardringProperties.PREFIX + "." + fault.property(), fault.problem(), fault.cure());
    }

    String description() {
        return description;
    }

    String action() {
        return action;
    }
}
