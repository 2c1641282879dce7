package io.shardring.routing;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.resp.Bytes;
import io.shardring.ring.Topology;
import java.util.ArrayList;
import java.util.List;

/** What a call touches, for {@link Ordering}. */
record Claims(List<Object> reads, List<Object> writes) {

    /**
     * A call claims its keys, whoever sent it. One that may touch any key waits for all of its own caller's work, and
     * for nobody else's. A caller is a thread or a client of the port, and also a connection that is not shared.
     */
    static Claims of(Topology topology, Call call, Command command) {
        return of(topology, call, command, command.spec().readOnly());
    }

    /** As if the call wrote its keys, so that even two reads of one key keep their order. */
    static Claims exclusive(Topology topology, Call call, Command command) {
        return of(topology, call, command, false);
    }

    private static Claims of(Topology topology, Call call, Command command, boolean readOnly) {
        Claims claims = new Claims(new ArrayList<>(), new ArrayList<>());
        boolean anyKey = command.kind() == Kind.BROADCAST || command.kind() == Kind.UNKNOWN;
        List<Object> callers = anyKey ? claims.writes : claims.reads;
        callers.add(call.caller());
        if (!call.session().isShared()) {
            // A WATCH belongs to the next EXEC, so the two kinds must keep their order whatever their keys.
            (command.kind() == Kind.TRANSACTION ? claims.writes : callers).add(call.session());
        }
        // Tags stand for keys, because a script or a SORT can reach any key with its tag.
        List<Bytes> keys = command.routedBy();
        for (int i = 0; i < keys.size(); i++) {
            boolean written = !readOnly && (i == 0 || command.kind() != Kind.STAGE);
            (written ? claims.writes : claims.reads).addAll(topology.tags(keys.get(i)));
        }
        return claims;
    }
}
