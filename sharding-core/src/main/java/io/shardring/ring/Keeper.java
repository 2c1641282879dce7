package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.RedisException;
import io.shardring.node.Caller;
import io.shardring.node.Futures;
import io.shardring.node.Link;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.InvalidSettingsException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Keeps this instance and each node's copy of the record in step: before a connection carries its first command, and by
 * polling. A missing record means "unknown", never "use my own", because a node may have lost a later one.
 */
public final class Keeper implements Node.Connector {
    private static final Duration POLL = Duration.ofMillis(250);

    private static final Duration BACKUP_CHECK = Duration.ofSeconds(10);

    private final Ring ring;
    private final Identity identity;
    private final Set<Node> polling = new HashSet<>();
    private long lastPoll = System.nanoTime();
    private long lastBackupCheck = lastPoll;
    private long confirmedAt = lastPoll;
    private volatile long anchorLossEpoch;

    Keeper(Ring ring) {
        this.ring = ring;
        identity = new Identity(ring);
    }

    Identity identity() {
        return identity;
    }

    /** Whether the anchor was seen to have lost the record of this epoch, or a later one. For any thread. */
    public boolean anchorLostRecord(long epoch) {
        return anchorLossEpoch >= epoch;
    }

    @Override
    public String auxiliaryName() {
        return ring.names().auxiliary();
    }

    /** Whether some node has confirmed the record within the last second. */
    public boolean isInTouch() {
        return System.nanoTime() - confirmedAt < 4 * POLL.toNanos();
    }

    /** The name comes before the record is read. The other way round, a fence could run between and miss it. */
    @Override
    public CompletableFuture<Link> dial(Node node) {
        if (!ring.isJoined()) {
            return ring.dialer().dial(node.config(), auxiliaryName());
        }
        return ring.dialer()
                .dial(node.config(), ring.names().initial())
                .thenCompose(link -> {
                    Duration limit =
                            ring.settings().timeout().plus(ring.settings().connectTimeout());
                    return link.within(
                            limit,
                            ring.names()
                                    .introduce(link)
                                    .thenCompose(rename -> identity.checkAddress(node, link)
                                            .thenCompose(ignored -> reconcile(node, link))
                                            .thenCompose(ignored ->
                                                    rename.isPresent() ? completedFuture(true) : markOfflineOnly())
                                            .thenApply(ignored -> {
                                                rename.ifPresent(
                                                        command -> ring.names().keepNamed(link, command));
                                                identity.confirmed(node);
                                                return link;
                                            })));
                })
                .whenComplete((link, failure) -> identity.report(node, failure));
    }

    /** On the shared connection. A write is dropped if its epoch ends first, so an old record is never put back. */
    public CompletableFuture<Boolean> reconcile(Node node) {
        return reconcile(node, request -> ring.topology().send(node, request));
    }

    /** Adopts the node's record, raises it or repairs it. */
    public CompletableFuture<Boolean> reconcile(Node node, Caller caller) {
        return ring.store().read(caller).thenCompose(found -> {
            RecordStore.Stored stored =
                    found.filter(held -> held.record().epoch() > 0).orElse(null);
            if (stored == null) {
                return record().epoch() == 0 ? completedFuture(true) : repair(node, caller);
            }
            identity.checkRing(node, stored.record());
            ring.adopt(stored.record());
            identity.checkName(node, stored);
            if (stored.record().epoch() < record().epoch()) {
                return write(node, caller);
            }
            if (stored.record().epoch() == record().epoch() && !stored.record().equals(record())) {
                ring.refuse(node + " holds another record of epoch " + record().epoch() + " than this instance follows."
                        + " Stop all instances, find out which layout the keys are in, and delete the other record.");
            }
            return completedFuture(true);
        });
    }

    private RingRecord record() {
        return ring.topology().record();
    }

    /** The epochs in connections' names are noted first: a slow repair could otherwise write back an old record. */
    private CompletableFuture<Boolean> repair(Node node, Caller caller) {
        return Client.highestEpoch(caller, ring.settings().database()).thenCompose(seen -> {
            List<CompletableFuture<Optional<RingRecord>>> copies = ring.topology().nodes().stream()
                    .map(other -> other == node
                            ? ring.store().readOrRecover(caller)
                            : withCaller(other, ring.store()::readOrRecover))
                    .toList();
            return Futures.settled(copies).thenCompose(ignored -> {
                List<RingRecord> found = copies.stream()
                        .filter(copy -> !copy.isCompletedExceptionally())
                        .flatMap(copy -> copy.join().stream())
                        .filter(copy -> copy.ring().equals(record().ring()))
                        .toList();
                found.stream().max(Comparator.comparingLong(RingRecord::epoch)).ifPresent(ring::adopt);
                if (record().epoch() < seen
                        || (found.isEmpty() && copies.stream().anyMatch(CompletableFuture::isCompletedExceptionally))) {
                    throw new RedisException("it has lost the ring's record, and no current copy can be reached yet");
                }
                return write(node, caller)
                        .thenCompose(written -> written ? reconcile(node, caller) : completedFuture(true));
            });
        });
    }

    /** Returns whether this user may write the record. One who may not just follows it. */
    private CompletableFuture<Boolean> write(Node node, Caller caller) {
        if (node == ring.topology().anchor()) {
            anchorLossEpoch = record().epoch();
        }
        return ring.store()
                .raise(caller, node.name(), record())
                .thenApply(ignored -> true)
                .exceptionallyCompose(failure ->
                        Futures.cause(failure) instanceof ErrorReply ? completedFuture(false) : failedFuture(failure));
    }

    /** Uses the node's shared connection, or else a new one: the shared one may itself be waiting for this. */
    private <T> CompletableFuture<T> withCaller(Node node, Function<Caller, CompletableFuture<T>> work) {
        return node.line().isConnected() ? work.apply(node.line()) : ring.withProbe(node, work);
    }

    /** A fence cannot see a connection with no name, so the record must rule out live moves before one is used. */
    private CompletableFuture<Boolean> markOfflineOnly() {
        RingRecord record = record();
        if (record.epoch() == 0 || record.has(RingRecord.Flag.OFFLINE_ONLY) || record.has(RingRecord.Flag.OFFLINE)) {
            return completedFuture(true);
        }
        if (record.phase() != Phase.STABLE) {
            throw new RedisException(
                    "keys are moving, and the server will not name this connection; allow CLIENT SETNAME");
        }
        Node anchor = ring.topology().anchor();
        return withCaller(
                        anchor,
                        caller -> ring.store()
                                .replace(caller, anchor.name(), record, record.markedOfflineOnly())
                                .thenCompose(ignored -> reconcile(anchor, caller)))
                .thenCompose(ignored -> markOfflineOnly());
    }

    /** Asks each node whether its record has changed, when that is due. */
    void tick() {
        poll();
        if (record().phase() == Phase.PREPARE) {
            ring.loop().after(Loop.TICK.dividedBy(2)).thenRun(this::poll);
        }
    }

    private void poll() {
        Topology topology = ring.topology();
        boolean preparing = topology.record().phase() == Phase.PREPARE;
        long now = System.nanoTime();
        if (ring.isJoined() && (preparing || now - lastPoll >= POLL.toNanos() - Loop.TICK.toNanos() / 2)) {
            lastPoll = now;
            boolean checkBackup = now - lastBackupCheck > BACKUP_CHECK.toNanos();
            lastBackupCheck = checkBackup ? now : lastBackupCheck;
            topology.nodes().stream()
                    .filter(node -> node.line().isConnected() && polling.add(node))
                    .forEach(node -> poll(node, checkBackup));
        }
    }

    private void poll(Node node, boolean checkBackup) {
        if (checkBackup) {
            ring.store().backUp(node.line(), record());
        }
        long asked = System.nanoTime();
        ring.store()
                .readStamp(node.line())
                .thenCompose(stamp -> stamp.equals(ring.topology().stamp()) ? completedFuture(true) : reconcile(node))
                .whenComplete((ignored, failure) -> {
                    polling.remove(node);
                    confirmedAt = failure == null ? Math.max(confirmedAt, asked) : confirmedAt;
                    if (failure != null && Futures.cause(failure) instanceof InvalidSettingsException wrong) {
                        // A new connection fails the same check, which takes the node down with that reason.
                        node.line().drop(wrong.problem());
                    }
                });
    }
}
