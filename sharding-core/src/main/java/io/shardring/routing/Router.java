package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.command.Options;
import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Line;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Admits calls from any thread, and on the event loop gives each the treatment that its kind needs. */
public final class Router implements Ring.Listener {
    private static final CompletableFuture<?> SENT = completedFuture(true);

    private static final String CLOSED = "Shardring is closed. The command was not sent.";

    private final ShardringSettings settings;
    private final Loop loop;
    private final Ring ring;
    private final Rules rules;
    private final Watchdog watchdog;
    private final Ordering ordering = new Ordering();
    private final Map<Node, Allowance> allowances = new ConcurrentHashMap<>();
    private final Allowance severalNodes;
    private final Scripts scripts;
    private final Dispatch dispatch;
    private final Forward forward;
    private final Split split;
    private final Stage stage;
    private final Rename rename;
    private final Broadcast broadcast;
    private final Blocking blocking;
    private final Learner learner;
    private final Set<Subscriber> subscribers = new HashSet<>();
    private volatile boolean closed;

    public Router(Ring ring) {
        this.ring = ring;
        settings = ring.settings();
        loop = ring.loop();
        rules = new Rules(ring);
        watchdog = new Watchdog(loop);
        severalNodes = new Allowance(
                "commands that need several nodes", settings.nodes().size() + 1);
        scripts = new Scripts(rules);
        dispatch = new Dispatch(ring);
        split = new Split(ring, dispatch);
        forward = new Forward(ring, dispatch, scripts, rules, split);
        stage = new Stage(dispatch, rules, settings.stagingLimit());
        rename = new Rename(ring, dispatch, rules);
        blocking = new Blocking(ring, dispatch, forward, ordering);
        broadcast = new Broadcast(ring, dispatch, scripts, blocking);
        learner = new Learner(ring);
        ring.listen(scripts);
        ring.listen(this);
        loop.everyTick(() -> List.copyOf(subscribers).forEach(Subscriber::tick));
    }

    /** A caller's connection. A shared one serves many callers at once, so it keeps no state for any of them. */
    public Session openSession(boolean shared) {
        return new Session(this, shared, null);
    }

    /** A connection that can subscribe. It gets messages and confirmations, on the event loop, as Redis sends them. */
    public Session openSubscriber(Consumer<Reply> messages) {
        return new Session(this, false, new Subscriber(ring, subscribers, messages));
    }

    public ShardringSettings settings() {
        return settings;
    }

    public Loop loop() {
        return loop;
    }

    Transactions newTransactions() {
        return new Transactions(dispatch, forward, scripts);
    }

    /** Subscribers must be listening on a new node before anyone may publish there. */
    @Override
    public CompletableFuture<?> adopted(Topology topology) {
        allowances.keySet().retainAll(topology.nodes());
        return CompletableFuture.allOf(subscribers.stream()
                .map(subscriber -> subscriber.follow(topology))
                .toArray(CompletableFuture[]::new));
    }

    Rules rules() {
        return rules;
    }

    Scripts scripts() {
        return scripts;
    }

    Learner learner() {
        return learner;
    }

    /** Takes a checked command from the caller's thread. Throws if there is no room for it, or no ring. */
    void admit(Session session, Command command, Receiver receiver, boolean wake) {
        RedisException problem = closed ? new RedisException(CLOSED) : ring.problem();
        if (problem != null) {
            throw problem;
        }
        boolean oneStep = isOneStep(command);
        boolean oneNode = oneStep || command.kind() == Kind.BLOCKING || command.kind() == Kind.TRANSACTION;
        Node node = oneNode && !command.keys().isEmpty()
                ? ring.topology().owner(command.keys().get(0))
                : null;
        String down = node == null || !oneStep || node.hasReaders()
                ? null
                : node.line().downReason();
        if (node != null && down != null) {
            // On the caller's thread, so that calls for a dead node cost the event loop nothing.
            throw new NodeUnavailableException(node.name(), down, false, null);
        }
        Allowance allowance = node == null ? allowanceForSeveral(command) : allowance(node);
        if (!allowance.tryTake(command.request())) {
            loop.wake();
            allowance.take(command.request(), receiver.mayWait() ? settings.timeout() : Duration.ZERO);
        }
        Call call = new Call(session, command, receiver, allowance);
        long wait = command.kind() == Kind.FORWARD ? 0 : Options.waitNanos(command);
        if (wait > 0) {
            session.blocks(call);
            receiver.blocks(call::endIfCancelled);
        }
        call.deadline().start(settings.timeout().toNanos(), wait);
        // Watched before the flag is read, so that either this call sees the close or the close sees this call.
        watchdog.watch(call.deadline());
        if (closed) {
            call.fail(new RedisException(CLOSED));
            return;
        }
        loop.leave(acceptance(session, call));
        if (wake && (node == null || node.hasReaders() || !node.line().isHolding())) {
            loop.wake();
        }
    }

    /** When the shared one is filling up, a command is charged to its slowest node, so that it starves no others. */
    private Allowance allowanceForSeveral(Command command) {
        return !severalNodes.isHalfFull()
                ? severalNodes
                : command.routedBy().stream()
                        .map(ring.topology()::owner)
                        .distinct()
                        .max(Comparator.comparing(Node::line, Line.byLag()))
                        .map(this::allowance)
                        .orElse(severalNodes);
    }

    /** Whether this is a thread that gives callers their outcomes, and so must never wait for one. */
    public boolean isOwnThread() {
        return loop.isCurrentThread() || watchdog.isCurrentThread();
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

    /** It lets go of a call that times out while the loop is stalled, unless a later EXEC depends on that call. */
    private static Runnable acceptance(Session session, Call call) {
        if (call.command().kind() == Kind.TRANSACTION) {
            return () -> session.accept(call);
        }
        Deadline deadline = call.deadline();
        return () -> {
            Call open = deadline.open();
            if (open != null) {
                session.accept(open);
            }
        };
    }

    /** Whether the command goes as it is to one node's shared connection. */
    private boolean isOneStep(Command command) {
        return switch (command.kind()) {
            case FORWARD, ATOMIC, SCRIPT, ANY_NODE, PUBLISH -> true;
            case SPLIT, STAGE, RENAME -> ring.topology().stranger(command.keys()) == null;
            default -> false;
        };
    }

    /** Runs a call in its turn. */
    void route(Call call) {
        Kind kind = call.command().kind();
        if (ordering.isIdle() && (kind == Kind.SPLIT || isOneStep(call.command()))) {
            start(call, call.command());
        } else {
            ordering.enter(Claims.of(ring.topology(), call, call.command()), () -> start(call, call.command()));
        }
    }

    /** Returns when later commands on the same keys may follow, which can be before the outcome is known. */
    private CompletableFuture<?> start(Call call, Command command) {
        try {
            if (call.isDone() && command.kind() != Kind.TRANSACTION) {
                return SENT;
            }
            if (isOneStep(command)) {
                forward.start(call, command);
                return SENT;
            }
            return startSteps(call, command);
        } catch (RuntimeException e) {
            return call.finishWith(failedFuture(e));
        }
    }

    private CompletableFuture<?> startSteps(Call call, Command command) {
        return switch (command.kind()) {
            case SPLIT -> sent(call.finishWith(split.run(call, command)));
            case STAGE -> call.finishWith(stage.run(call));
            case RENAME -> call.finishWith(rename.run(call));
            case BROADCAST -> {
                // During a move it can take two rounds, which the caller's next command must not come between.
                boolean twoRounds =
                        !ring.topology().isStable() && command.name().equals("KEYS");
                CompletableFuture<?> finished = call.finishWith(broadcast.run(call));
                yield twoRounds ? finished : SENT;
            }
            case BLOCKING -> blocking.start(call, command);
            case TRANSACTION -> call.session().transactions().start(call);
            case SUBSCRIBE -> sent(call.finishWith(call.session().subscriber().run(command)));
            case UNKNOWN -> learnAndStart(call);
            default -> throw new IllegalStateException(command.name() + " should have been answered by its session");
        };
    }

    /** For work whose commands are all in the nodes' queues already, which keep their order. */
    private static CompletableFuture<?> sent(CompletableFuture<?> unused) {
        return SENT;
    }

    private CompletableFuture<?> learnAndStart(Call call) {
        return learner.ask(call.command())
                .thenCompose(learnt -> {
                    rules.check(learnt);
                    return start(call, learnt).thenApply(ignored -> true);
                })
                .exceptionallyCompose(
                        failure -> call.finishWith(failedFuture(failure)).thenApply(ignored -> true));
    }

    /** Refuses new calls, lets those in flight finish, and closes the connections. Not for the event loop. */
    public void close() {
        closed = true;
        watchdog.finish();
        CompletableFuture.runAsync(
                        () -> {
                            List.copyOf(subscribers).forEach(Subscriber::close);
                            ring.close("Shardring is closed");
                        },
                        loop)
                .completeOnTimeout(null, settings.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
