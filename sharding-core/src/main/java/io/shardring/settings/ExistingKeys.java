package io.shardring.settings;

/** What a ring's first start does about keys that are already on its nodes. */
public enum ExistingKeys {
    /** It samples them, and fails if this layout would look for some elsewhere. */
    VERIFY,
    /** It does not look. Keys in the wrong place stay there, unseen. */
    IGNORE
}
