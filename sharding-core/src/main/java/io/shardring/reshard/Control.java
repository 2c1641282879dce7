package io.shardring.reshard;

import io.shardring.error.NodeUnavailableException;
import io.shardring.move.Progress;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Lua;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Phase;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import io.shardring.ring.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What instances tell each other about a move, in a hash on its anchor: who does the work, whether it is paused, and how
 * it goes. Safety depends on none of it. If it is lost, work is doubled for a while and a paused move goes on.
 */
record Control(Ring ring, Topology topology) {
    private static final Lua LOCK = new Lua("lock");
    private static final Lua NOTE = new Lua("note");
    private static final List<Bytes> KEY = List.of(OwnKeys.CONTROL);

    private Reply call(Request request) {
        return call(topology.anchor(), request);
    }

    private Reply call(Node node, Request request) {
        return ring.loop().await(() -> node.line().call(request)).orThrow();
    }

    /** Fields belong to one revision, so that none outlives its move. */
    private String field(String name) {
        return name + ":" + topology.record().revision();
    }

    /** Takes or renews a lock. Returns false if another instance has it. A time of zero gives it up. */
    boolean lock(String name, Duration time) {
        return lockOn(topology.anchor(), name, time);
    }

    boolean lockOn(Node node, String name, Duration time) {
        return call(node, LOCK.call(KEY, name, ring.names().current().instance(), time.toMillis()))
                        .integer()
                == 1;
    }

    /** Takes or renews a lock that several instances hold together. */
    void lockAs(String owner, String name, Duration time) {
        call(LOCK.call(KEY, name, owner, time.toMillis()));
    }

    /** As {@link #lock}, but a user who may not write goes ahead, so that preflight can say what it lacks. */
    boolean lockIfAllowed(String name, Duration time) {
        try {
            return lock(name, time);
        } catch (ErrorReply | NodeUnavailableException e) {
            return true;
        }
    }

    void pause(boolean paused) {
        call(NOTE.call(KEY, field("paused"), paused, field("rate"), 0));
    }

    boolean isPaused() {
        return call(Request.of("HGET", OwnKeys.CONTROL, field("paused"))).text().equals("true");
    }

    void expect(long keys) {
        call(NOTE.call(KEY, field("total"), keys));
    }

    void report(long keysPerSecond, String problem) {
        call(NOTE.call(KEY, field("rate"), keysPerSecond, field("problem"), problem));
    }

    void cancelling(String reason) {
        call(NOTE.call(KEY, "cancelled", reason));
    }

    String cancellation() {
        return call(Request.of("HGET", OwnKeys.CONTROL, "cancelled")).text();
    }

    /** It never fails, and takes at most the timeout. */
    CompletableFuture<@Nullable ReshardStatus> status() {
        Request read =
                Request.of("HMGET", OwnKeys.CONTROL, field("paused"), field("total"), field("rate"), field("problem"));
        return ring.loop()
                .submit(() -> topology.anchor()
                        .line()
                        .call(read)
                        .thenCombine(Progress.keysMoved(topology), (reply, moved) -> {
                            List<String> fields =
                                    reply.elements().stream().map(Reply::text).toList();
                            return status(
                                    fields.get(0).equals("true"),
                                    moved,
                                    Long.parseLong("0" + fields.get(1)),
                                    Long.parseLong("0" + fields.get(2)),
                                    fields.get(3));
                        }))
                .orTimeout(ring.settings().statusWait().toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(
                        failure -> status(false, 0, 0, 0, "Progress is unknown, because a node does not answer."));
    }

    private ReshardStatus status(boolean paused, long moved, long total, long rate, String problem) {
        RingRecord record = topology.record();
        ReshardStatus.State state = record.phase() == Phase.PREPARE
                ? ReshardStatus.State.PREPARING
                : paused ? ReshardStatus.State.PAUSED : ReshardStatus.State.MOVING;
        long left = Math.max(0, total - moved);
        long pace = paused ? 0 : rate;
        return new ReshardStatus(
                state,
                record.revision(),
                moved,
                left,
                pace,
                pace == 0 ? null : (left + pace - 1) / pace,
                problem.isEmpty() ? null : problem,
                Yaml.of(record));
    }
}
