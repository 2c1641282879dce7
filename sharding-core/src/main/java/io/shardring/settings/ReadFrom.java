package io.shardring.settings;

/** Where the reads of a Sentinel group go. */
public enum ReadFrom {
    PRIMARY,
    /** To its replicas in turn, and to the primary if none answers. A read can then miss a recent write. */
    REPLICA_PREFERRED
}
