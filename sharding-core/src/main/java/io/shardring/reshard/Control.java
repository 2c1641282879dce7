package io.shardring.reshard;

import io.shardring.error.NodeUnavailableException;
import io.shardring.move.Progress;
import io.shardring.node.Futures;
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
import java.util.concurrent.TimeoutException;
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

    private String read(String field) {
        return call(Request.of("HGET", OwnKeys.CONTROL, field)).text();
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
        return read(field("paused")).equals("true");
    }

    /** Caps this move, in place of each instance's setting. */
    void throttle(int keysPerSecond) {
        call(NOTE.call(KEY, field("limit"), keysPerSecond));
    }

    int limit() {
        return limit(read(field("limit")));
    }

    private int limit(String noted) {
        return noted.isEmpty() ? ring.settings().reshard().keysPerSecond() : Integer.parseInt(noted);
    }

    /** Notes about how many keys will move. It never fails, because the move has started whatever becomes of this. */
    void expect(long keys) {
        Request note = NOTE.call(KEY, field("total"), keys);
        ring.loop()
                .awaitEach(List.of(topology.anchor()), anchor -> anchor.line().call(note));
    }

    void report(long keysPerSecond, String problem) {
        call(NOTE.call(KEY, field("rate"), keysPerSecond, field("problem"), problem));
    }

    void cancelling(String reason) {
        call(NOTE.call(KEY, "cancelled", reason));
    }

    String cancellation() {
        return read("cancelled");
    }

    /** It never fails. If the nodes take longer than the wait, it gives the earlier status of this move, if any. */
    CompletableFuture<@Nullable ReshardStatus> status(Duration wait, @Nullable ReshardStatus earlier) {
        Request read = Request.of(
                "HMGET",
                OwnKeys.CONTROL,
                field("paused"),
                field("total"),
                field("rate"),
                field("problem"),
                field("limit"));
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
                                    limit(fields.get(4)),
                                    fields.get(3));
                        }))
                .orTimeout(wait.toNanos(), TimeUnit.NANOSECONDS)
                .exceptionally(failure -> Futures.cause(failure) instanceof TimeoutException
                                && earlier != null
                                && earlier.revision() == topology.record().revision()
                        ? earlier
                        : status(false, 0, 0, 0, 0, "Progress is unknown, because a node does not answer."));
    }

    private ReshardStatus status(boolean paused, long moved, long total, long rate, int limit, String problem) {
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
                limit,
                problem.isEmpty() ? null : problem,
                Yaml.of(record));
    }
}
