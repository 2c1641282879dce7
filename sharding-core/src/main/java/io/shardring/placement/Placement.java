package io.shardring.placement;

/** Maps a key to its node. Immutable. It ignores health: a node that is down still owns its keys. */
public interface Placement {

    /** The index, among its layout's members, of the node that owns the key. Takes no lock and allocates nothing. */
    int owner(byte[] key, int from, int to);

    /** The part of all keys that this member owns. */
    double share(int member);
}
