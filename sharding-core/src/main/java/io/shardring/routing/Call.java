package io.shardring.routing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.error.CallTimeoutException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Exchange;
import io.shardring.node.Futures;
import io.shardring.node.Link;
import io.shardring.node.Node;
import io.shardring.node.Rerouted;
import io.shardring.node.Step;
import io.shardring.node.Traffic;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Protocol;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Topology;
import io.shardring.routing.Couriers.Courier;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request from its admission to its outcome, which the receiver gets exactly once. */
final class Call implements Exchange {
    private static final AtomicIntegerFieldUpdater<Call> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Call.class, "state");
    private static final int NEW = 0;
    private static final int SENT = 1;
    private static final int DONE = 2;

    private final Session session;
    private final Command command;
    private final Receiver receiver;
    private final Object caller;
    private final Deadline deadline;
    private final Allowance allowance;
    private final boolean oneStep;

    private volatile int state;
    private volatile boolean answered;
    private volatile @Nullable Node target;
    private volatile @Nullable Queue<NodeStep> steps;
    private @Nullable Forward forward;
    private Command forwarded;
    private @Nullable Topology ownerUnder;
    private @Nullable Node owner;
    /** The node that last answered or failed it. */
    private @Nullable Node heardFrom;

    private volatile @Nullable CompletableFuture<Boolean> done;

    Call(Session session, Command command, Receiver receiver, Allowance allowance, boolean oneStep) {
        this.oneStep = oneStep;
        this.session = session;
        this.command = command;
        this.receiver = receiver;
        caller = receiver.caller();
        this.allowance = allowance;
        this.deadline = new Deadline(this);
        forwarded = command;
    }

    Session session() {
        return session;
    }

    Command command() {
        return command;
    }

    Request request() {
        return command.request();
    }

    /** Whether it goes as it is to one node's shared connection. */
    boolean isOneStep() {
        return oneStep;
    }

    /** Notes the node of its first key, as its caller's thread has looked it up, before it is handed over. */
    void foundOwner(Topology topology, @Nullable Node node) {
        ownerUnder = topology;
        owner = node;
    }

    /** That node, if the topology is still the same. */
    @Nullable
    Node owner(Topology topology) {
        return topology == ownerUnder && !topology.isRetagged() ? owner : null;
    }

    Object caller() {
        return caller;
    }

    /** The version in which the caller wants its reply. */
    Protocol protocol() {
        return command.request().protocol();
    }

    Deadline deadline() {
        return deadline;
    }

    boolean isDone() {
        return state == DONE;
    }

    /** Whether its reply has come, and waits for a courier. */
    boolean isAnswered() {
        return answered;
    }

    /** Completes, on any thread, just before the receiver hears the outcome. Only one thread at a time may ask. */
    CompletableFuture<?> ending() {
        CompletableFuture<Boolean> ending = requireNonNullElseGet(done, CompletableFuture::new);
        done = ending;
        if (isDone()) {
            ending.complete(true);
        }
        return ending;
    }

    /** Sends the caller's own request, whose reply is then the outcome. If the ring changes first, it starts anew. */
    void forwardTo(Node node, Forward via, Command routed) {
        target = node;
        forward = via;
        forwarded = routed;
        receiver.goesTo(node.config());
        node.line().send(this);
    }

    /** Sends one step of the work. It is dropped if the caller has had an outcome by then. */
    CompletableFuture<Reply> send(Node node, Request request) {
        NodeStep step = step(node, request, false);
        node.line().send(step);
        return step;
    }

    /** Sends a step that is right under this topology only. It fails with {@link Rerouted} if that ends first. */
    CompletableFuture<Reply> send(Topology topology, Node node, Request request) {
        NodeStep step = step(node, request, true);
        topology.send(node, step);
        return step;
    }

    /** Sends one step on a leased connection. */
    CompletableFuture<Reply> send(Node node, Link link, Request request) {
        NodeStep step = step(node, request, false);
        link.send(step);
        return step;
    }

    private NodeStep step(Node node, Request request, boolean routed) {
        Queue<NodeStep> all = steps;
        if (all == null) {
            all = new ConcurrentLinkedQueue<>();
            steps = all;
        }
        receiver.goesTo(node.config());
        NodeStep step = new NodeStep(node, request, routed);
        while (all.peek() != null && all.element().isDone()) {
            all.remove();
        }
        all.add(step);
        return step;
    }

    /** Makes the work's result the outcome. The returned future completes once that is on its way. */
    CompletableFuture<?> finishWith(CompletableFuture<Reply> work) {
        return work.whenComplete((reply, failure) -> {
            Throwable cause = failure == null ? null : Futures.cause(failure);
            if (cause == null) {
                answer(reply);
            } else if (cause instanceof ErrorReply error) {
                answer(error.reply());
            } else {
                fail(cause instanceof RuntimeException unchecked ? unchecked : new RedisException(cause));
            }
        });
    }

    @Override
    public @Nullable Request begin() {
        return markSent(requireNonNull(target)) ? command.request() : null;
    }

    /** Decides the race with the deadline: a call that was reported as not sent is never sent later. */
    private boolean markSent(Node node) {
        endIfCancelled();
        boolean sent = STATE.compareAndSet(this, NEW, SENT) || state == SENT;
        if (sent) {
            node.traffic().written();
        }
        return sent;
    }

    /** Counts the reply of a node's replica. */
    void readFrom(Node node) {
        receiver.goesTo(node.config());
        heardFrom = node;
        deadline.countReply(node.traffic(), System.nanoTime());
    }

    /** Counts a node's reply. Returns the failure to report in its place, or null. */
    private @Nullable NodeUnavailableException inspect(Node node, Reply reply, long at) {
        heardFrom = node;
        deadline.countReply(node.traffic(), at);
        NodeUnavailableException fault = NodeFaults.of(node, command, reply);
        if (fault == null && reply.isError()) {
            node.traffic().failed(Traffic.Failure.REPLY);
        }
        return fault;
    }

    private void failedOn(Node node, RuntimeException failure) {
        heardFrom = node;
        if (failure instanceof NodeUnavailableException && !isDone()) {
            node.traffic().failed(Traffic.Failure.UNAVAILABLE);
        }
    }

    @Override
    public void answer(Reply reply) {
        Node node = target;
        NodeUnavailableException fault =
                node == null ? null : inspect(node, reply, node.line().readAt());
        if (fault != null) {
            fail(fault);
            return;
        }
        int size = reply.frame().length();
        Courier courier = courier(size);
        if (courier == null) {
            deliver(reply);
        } else {
            answered = true;
            courier.add(() -> deliver(reply), size + Allowance.size(request()));
        }
    }

    /** Who must deliver the outcome, or null if this thread may. Only the event loop hears from a node. */
    private @Nullable Courier courier(int replySize) {
        Node node = heardFrom;
        return node == null || !receiver.decodes() || isDone()
                ? null
                : session.couriers().choose(node, replySize);
    }

    private void deliver(Reply reply) {
        if (end() != DONE) {
            receiver.answer(reply);
            // Work of several steps may still hold its replies.
            if (target != null && receiver.decodes()) {
                reply.recycle();
            }
        }
    }

    private void deliver(RuntimeException failure) {
        if (end() != DONE) {
            receiver.fail(failure);
        }
    }

    @Override
    public boolean isAbandoned() {
        return isDone();
    }

    @Override
    public boolean isRouted() {
        return true;
    }

    @Override
    public void fail(RuntimeException failure) {
        Node node = target;
        if (node != null) {
            failedOn(node, failure);
        }
        if (failure instanceof Rerouted && forward != null) {
            target = null;
            forward.start(this, forwarded);
            return;
        }
        Courier courier = courier(0);
        if (courier == null) {
            deliver(failure);
        } else {
            courier.add(() -> deliver(failure), Allowance.size(request()));
        }
    }

    void endIfCancelled() {
        if (receiver.isCancelled()) {
            end();
        }
    }

    /** Fails the call because it can wait no longer. */
    void giveUp(String when) {
        List<Node> awaited = awaitedNodes();
        int before = end();
        if (before != DONE) {
            awaited.forEach(node -> node.traffic().failed(Traffic.Failure.TIMEOUT));
            String nodes = awaited.stream()
                    .map(node -> " node \"" + node.name() + "\"")
                    .collect(Collectors.joining(",", awaited.isEmpty() ? "" : " from", ""));
            receiver.fail(
                    new CallTimeoutException(command.name() + " got no answer" + nodes + " " + when, before == SENT));
        }
    }

    private List<Node> awaitedNodes() {
        Queue<NodeStep> all = steps;
        Stream<Node> nodes = all == null
                ? Stream.ofNullable(target)
                : all.stream().filter(step -> !step.isDone()).map(step -> step.node);
        return nodes.distinct().toList();
    }

    /** Returns the state before. */
    private int end() {
        int before = STATE.getAndSet(this, DONE);
        if (before != DONE) {
            deadline.clear();
            allowance.release(command.request());
            if (done != null) {
                done.complete(true);
            }
        }
        return before;
    }

    private final class NodeStep extends Step {
        final Node node;

        NodeStep(Node node, Request request, boolean routed) {
            super(request, routed);
            this.node = node;
        }

        @Override
        public @Nullable Request begin() {
            if (markSent(node)) {
                return super.begin();
            }
            cancel(false);
            return null;
        }

        @Override
        public boolean isAbandoned() {
            return Call.this.isDone();
        }

        @Override
        public void answer(Reply reply) {
            NodeUnavailableException fault = inspect(node, reply, System.nanoTime());
            if (fault == null) {
                complete(reply);
            } else {
                fail(fault);
            }
        }

        @Override
        public void fail(RuntimeException failure) {
            failedOn(node, failure);
            super.fail(failure);
        }
    }
}
