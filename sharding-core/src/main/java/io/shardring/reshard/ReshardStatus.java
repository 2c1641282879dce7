package io.shardring.reshard;

import org.jspecify.annotations.Nullable;

/**
 * A change of layout that is under way, or that this instance's settings ask for.
 *
 * @param keysLeft an estimate: the keys that preflight counted, less those moved
 * @param secondsLeft null while nothing moves
 * @param limit the cap on keys a second, or 0 for none
 * @param message why it waits, or what is going wrong; otherwise null
 * @param yaml the settings that match the new layout
 */
public record ReshardStatus(
        State state,
        int revision,
        long keysMoved,
        long keysLeft,
        long keysPerSecond,
        @Nullable Long secondsLeft,
        int limit,
        @Nullable String message,
        String yaml) {

    /** How far it is. */
    public enum State {
        /** The settings ask for it, and it has not started. */
        WAITING,
        /** Instances are being told, and calls on moving keys wait for that. */
        PREPARING,
        MOVING,
        /** Keys move only when a call needs them. */
        PAUSED
    }
}
