package io.shardring.ring;

import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.List;

/** The keys that the ring keeps on its nodes. Users can neither name nor see them. */
public final class OwnKeys {
    public static final String PREFIX = "__ring__:";

    public static final Bytes RECORD = Bytes.of(PREFIX + "record");
    public static final Bytes CLAIMS = Bytes.of(PREFIX + "claims");
    public static final Bytes CONTROL = Bytes.of(PREFIX + "control");

    private static final Bytes PREFIX_BYTES = Bytes.of(PREFIX);

    /** All that outlive the script that writes them. */
    private static final List<Object> LASTING = List.of(RECORD, CLAIMS, CONTROL, PREFIX + "renames", PREFIX + "parked");

    /** Counts them on a node. */
    public static final Request COUNT = Request.of("EXISTS", LASTING);

    /** Asks a node what {@link #userKeys} needs. */
    public static final Request SIZE = Request.sequence(List.of(Request.of("DBSIZE"), COUNT));

    private OwnKeys() {}

    public static boolean contains(Bytes key) {
        return key.startsWith(PREFIX_BYTES);
    }

    /** The users' keys in an array of key names. */
    static List<Bytes> usersAmong(Reply names) {
        List<Bytes> keys = names.strings();
        keys.removeIf(OwnKeys::contains);
        return keys;
    }

    /** How many of users' keys a node holds, from its answer to {@link #SIZE}. */
    public static long userKeys(Reply size) {
        List<Reply> counts = size.elements();
        return Math.max(0, counts.get(0).integer() - ownKeys(counts.get(1)));
    }

    /** Reads the answer to {@link #COUNT}. A user who may not look at these keys has not written any. */
    public static long ownKeys(Reply count) {
        return count.isError() ? 0 : count.integer();
    }
}
