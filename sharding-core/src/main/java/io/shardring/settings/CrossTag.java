package io.shardring.settings;

/** What happens to a command that needs its keys on one node, when they have no hash tag in common. */
public enum CrossTag {
    /** It is refused, on one node as on fifty. */
    REFUSE,
    /** It runs, and the log reports it. For a ring of one node only. */
    WARN
}
