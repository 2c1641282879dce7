package io.shardring.command;

/** How the router treats a command. */
public enum Kind {
    /** One key: sent to its node as it is. */
    FORWARD,
    /** One command for each node that has some of the keys, merged in order. */
    SPLIT,
    /** The sources are copied to one node, where Redis runs the real command. */
    STAGE,
    /** The value moves to the new name's node. */
    RENAME,
    /** Several keys, which must share a tag. */
    ATOMIC,
    /** A script or function, whose keys must share a tag. */
    SCRIPT,
    /** Waits on a connection of its own. Its keys must share a tag. */
    BLOCKING,
    /** Opens, guards or ends a transaction. */
    TRANSACTION,
    /** Every node, merged. */
    BROADCAST,
    /** Touches no data, so any node can answer. */
    ANY_NODE,
    /** Sent to one node; subscribers listen on all. */
    PUBLISH,
    /** Changes subscriptions on every node. */
    SUBSCRIBE,
    /** About the caller's connection, so the router answers. */
    CONNECTION,
    /** Has no right answer on a ring. */
    REFUSED,
    /** Not in the table, so a node is asked where its keys are. */
    UNKNOWN
}
