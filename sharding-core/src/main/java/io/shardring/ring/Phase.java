package io.shardring.ring;

/** Where a ring is in a change of layout. Each change of phase raises the epoch. */
public enum Phase {
    /** One layout holds. */
    STABLE,
    /** Calls on keys that will move wait, until no instance can use their old place any more. */
    PREPARE,
    /** Keys move in the background, and a call moves its own keys first. */
    MOVING
}
