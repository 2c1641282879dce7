package io.shardring.placement;

import io.shardring.resp.Bytes;

/** Turns a key's tag into the number that a {@link Table} looks up. */
@FunctionalInterface
interface Hasher {
    /** What a hasher that can fail gives when it does. */
    long NONE = -1;

    long hash(byte[] data, int from, int to);

    /** For a tag in an array that nothing else uses. */
    default long hashOwn(byte[] tag) {
        return hash(tag, 0, tag.length);
    }

    /** Why the tag gave {@link #NONE}, as part of a sentence. */
    default String whyNone(Bytes tag) {
        return "it has no numeric id; it must end in a colon and a number below 2^63, as \"user:42\" does";
    }
}
