package io.shardring.lettuce;

/** How a framework will use a connection. Applications need none of these. */
public enum ConnectionTrait {
    /** Many unrelated callers use it at once. A blocking command holds up none of them, and transactions are refused. */
    SHARED,
    /** Its callers wait for each reply. A call from one of the ring's own threads would wait for itself, so it is refused. */
    BLOCKING
}
