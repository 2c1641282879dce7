package io.shardring.settings;

/** A setting that cannot work. No part of it ever holds a password. */
public final class InvalidSettingsException extends IllegalArgumentException {
    private final String property;
    private final String problem;
    private final String cure;

    public InvalidSettingsException(String property, String problem, String cure) {
        super(property + ": " + problem + " " + cure);
        this.property = property;
        this.problem = problem;
        this.cure = cure;
    }

    /** The setting's name below {@code sharding.redis}, such as {@code nodes[1].url}. */
    public String property() {
        return property;
    }

    /** What is wrong, in whole sentences. */
    public String problem() {
        return problem;
    }

    /** What to do about it, in whole sentences. */
    public String cure() {
        return cure;
    }
}
