package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.command.Options;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.OverloadedException;
import io.shardring.node.Line;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.node.Traffic;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Takes checked commands on their callers' threads, bounds how many wait, and hands them to the event loop. */
final class Admission implements Ring.Listener {
    private static final String CLOSED = "Shardring is closed. The command was not sent.";

    private final Ring ring;
    private final Loop loop;
    private final Duration timeout;
    private final Watchdog watchdog;
    private final Map<Node, Allowance> allowances = new ConcurrentHashMap<>();
    private final Allowance severalNodes;

    /** For calls that wait behind a blocked one of their own connection, which can be for ever. */
    private final Allowance heldBack;

    private volatile boolean closed;

    Admission(Ring ring) {
        this.ring = ring;
        loop = ring.loop();
        timeout = ring.settings().timeout();
        watchdog = new Watchdog(loop);
        severalNodes = new Allowance(
                "commands that need several nodes", ring.settings().nodes().size() + 1);
        heldBack = new Allowance(
                "commands behind a blocked one", ring.settings().nodes().size() + 1);
        ring.listen(this);
    }

    @Override
    public CompletableFuture<?> adopted(Topology topology) {
        allowances.keySet().retainAll(topology.nodes());
        return completedFuture(true);
    }

    /** Throws if there is no room for the command, or no ring. */
    void admit(Session session, Command command, Receiver receiver, boolean wake) {
        RedisException problem = closed ? new RedisException(CLOSED) : ring.problem();
        if (problem instanceof NodeUnavailableException awaited) {
            ring.topology().nodes().stream()
                    .filter(node -> node.name().equals(awaited.node()))
                    .forEach(node -> receiver.goesTo(node.config()));
        }
        if (problem != null) {
            throw problem;
        }
        boolean oneStep = isOneStep(command);
        boolean oneNode = oneStep || command.kind() == Kind.BLOCKING || command.kind() == Kind.TRANSACTION;
        Topology topology = ring.topology();
        Node node = oneNode && !command.keys().isEmpty()
                ? topology.owner(command.keys().get(0))
                : null;
        String down = node == null || !oneStep || node.hasReaders()
                ? null
                : node.line().downReason();
        if (node != null && down != null) {
            // On the caller's thread, so that calls for a dead node cost the event loop nothing.
            node.traffic().failed(Traffic.Failure.UNAVAILABLE);
            receiver.goesTo(node.config());
            throw new NodeUnavailableException(node.name(), down, false, null);
        }
        Allowance allowance = room(session, node, command, receiver);
        if (allowance == null) {
            return;
        }
        Call call = new Call(session, command, receiver, allowance, oneStep);
        call.foundOwner(topology, node);
        long wait = command.kind() == Kind.FORWARD ? 0 : Options.waitNanos(command);
        if (wait > 0) {
            session.blocks(call);
            receiver.blocks(call::endIfCancelled);
        }
        call.deadline().start(timeout.toNanos(), wait);
        // Watched before the flag is read, so that either this call sees the close or the close sees this call.
        watchdog.watch(call.deadline());
        if (closed) {
            call.fail(new RedisException(CLOSED));
            return;
        }
        // A later EXEC depends on a WATCH, even if that has timed out.
        loop.leave(command.kind() == Kind.TRANSACTION ? () -> session.accept(call) : call.deadline());
        if (wake && (node == null || node.hasReaders() || !node.line().isHolding())) {
            loop.wake();
        }
    }

    /** Takes room for the command, waiting for it if the caller may. Null if the caller will offer it again. */
    private @Nullable Allowance room(Session session, @Nullable Node node, Command command, Receiver receiver) {
        boolean waits = session.isBlocked();
        Node charged = waits ? null : node != null || !severalNodes.isHalfFull() ? node : slowest(command);
        Allowance allowance = charged != null ? allowance(charged) : waits ? heldBack : severalNodes;
        if (!allowance.tryTake(command.request())) {
            loop.wake();
            if (receiver.offersAgain()) {
                return null;
            }
            try {
                allowance.take(command.request(), receiver.mayWait() ? timeout : Duration.ZERO);
            } catch (OverloadedException e) {
                if (charged != null) {
                    charged.traffic().failed(Traffic.Failure.OVERLOADED);
                    receiver.goesTo(charged.config());
                }
                throw e;
            }
        }
        return allowance;
    }

    /** When the shared allowance is filling up, a command is charged to its slowest node, so that it starves no others. */
    private @Nullable Node slowest(Command command) {
        return command.routedBy().stream()
                .map(ring.topology()::owner)
                .distinct()
                .max(Comparator.comparing(Node::line, Line.byLag()))
                .orElse(null);
    }

    private Allowance allowance(Node node) {
        Allowance known = allowances.get(node);
        return known != null
                ? known
                : allowances.computeIfAbsent(
                        node,
                        ignored -> new Allowance(
                                "node \"" + node.name() + "\"",
                                ring.topology().nodes().size() + 1));
    }

    /** Whether the command goes as it is to one node's shared connection. */
    boolean isOneStep(Command command) {
        return switch (command.kind()) {
            case FORWARD, ATOMIC, SCRIPT, ANY_NODE, PUBLISH -> true;
            case SPLIT, STAGE, RENAME -> ring.topology().stranger(command.keys()) == null;
            default -> false;
        };
    }

    /** Refuses new calls, and waits for those in flight. Not for the event loop. */
    void close() {
        closed = true;
        watchdog.finish();
    }
}
