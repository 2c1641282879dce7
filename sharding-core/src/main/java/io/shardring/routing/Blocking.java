package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.command.Command;
import io.shardring.node.Futures;
import io.shardring.node.Link;
import io.shardring.node.Node;
import io.shardring.node.Rerouted;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs a command that waits in Redis on a connection of its own, so that it holds up nobody else.
 *
 * <p>A blocked connection cannot take a new name, and its key may be about to move. So at each new epoch the command is
 * unblocked, and sent again with the time that it has left. Closing the connection instead could lose a popped element.
 * Where {@code CLIENT UNBLOCK} is forbidden, it waits in short slices.
 */
final class Blocking implements Ring.Listener {
    private static final long SLICE = TimeUnit.SECONDS.toNanos(1);
    private static final Duration UNBLOCK_AGAIN = Duration.ofMillis(5);
    private static final Request WHO =
            Request.sequence(List.of(Request.of("CLIENT", "ID"), Request.of("CLIENT", "UNBLOCK", 0)));

    private final Ring ring;
    private final Dispatch dispatch;
    private final Forward forward;
    private final Ordering ordering;
    private final Set<Wait> blocked = new HashSet<>();

    /** Each leased connection's id for {@code CLIENT UNBLOCK}, or -1 if that is forbidden. */
    private final Map<Link, Long> ids = new HashMap<>();

    Blocking(Ring ring, Dispatch dispatch, Forward forward, Ordering ordering) {
        this.forward = forward;
        this.ring = ring;
        this.dispatch = dispatch;
        this.ordering = ordering;
        ring.listen(this);
    }

    /** Completes once the command is sent. It must not hold its keys while it waits for someone to write them. */
    CompletableFuture<?> start(Call call, Command command) {
        Wait wait = new Wait(call, command);
        wait.next();
        return CompletableFuture.anyOf(wait.sent, call.finishWith(wait.result));
    }

    /** Cuts the waits short. Any sooner, one could block again ahead of the new name, and the fence would close it. */
    @Override
    public void renamed() {
        List.copyOf(blocked).forEach(wait -> wait.interrupt.run());
    }

    /** Sends a request that needs no routing on a leased connection, and gives that back afterwards. */
    CompletableFuture<Reply> block(Call call, Node node, Link link, Request request) {
        CompletableFuture<Reply> reply = call.send(node, link, request);
        call.ending().thenRunAsync(() -> abandon(call, link, reply), ring.loop());
        return reply.whenComplete((ignored, failure) -> giveBack(call, node, link));
    }

    private static void giveBack(Call call, Node node, Link link) {
        if (call.isDone()) {
            link.close("its caller gave up");
        }
        node.leases().giveBack(link);
    }

    /** Later writes to the keys wait until Redis has dropped the command, or it could still take what they add. */
    private void abandon(Call call, Link link, CompletableFuture<Reply> reply) {
        if (!reply.isDone()) {
            link.hangUp();
            link.within(ring.settings().timeout(), link.closed());
            ordering.enter(
                    new Claims(
                            List.of(),
                            List.copyOf(call.command().keys().stream()
                                    .flatMap(key -> ring.topology().tags(key).stream())
                                    .toList())),
                    link::closed);
        }
    }

    private CompletableFuture<Long> id(Link link) {
        Long known = ids.get(link);
        if (known != null) {
            return completedFuture(known);
        }
        return link.within(ring.settings().timeout(), link.call(WHO))
                .thenApply(Reply::elements)
                .thenApply(replies -> {
                    long id = replies.stream().anyMatch(Reply::isError)
                            ? -1
                            : replies.get(0).integer();
                    ids.put(link, id);
                    link.closed().thenRun(() -> ids.remove(link));
                    return id;
                });
    }

    /** One call's wait, over as many rounds as it takes. */
    private final class Wait {
        final CompletableFuture<Boolean> sent = new CompletableFuture<>();
        final CompletableFuture<Reply> result = new CompletableFuture<>();
        private final Call call;
        private final BlockingRequest request;
        private Runnable interrupt = () -> {};
        private Runnable abandon = () -> {};

        Wait(Call call, Command command) {
            this.call = call;
            request = new BlockingRequest(command);
            call.ending().thenRunAsync(() -> abandon.run(), ring.loop());
        }

        void next() {
            dispatch.run(call, request.command(), this::round).whenComplete((reply, failure) -> {
                if (failure != null) {
                    result.completeExceptionally(failure);
                } else if (reply.isPresent()) {
                    result.complete(reply.get());
                } else {
                    next();
                }
            });
        }

        /** Gives nothing if the wait was cut short, and must go on. */
        private CompletableFuture<Optional<Reply>> round(Topology topology) {
            Node node = forward.node(request.command(), topology);
            return node.lease()
                    .thenCompose(link -> id(link).thenCompose(id -> (id < 0
                                            ? request.pinStreams(pin -> topology.send(node, pin))
                                            : completedFuture(true))
                                    .thenCompose(ignored ->
                                            topology.isCurrent() ? send(node, link, id) : failedFuture(new Rerouted())))
                            .whenComplete((ignored, failure) -> giveBack(call, node, link)));
        }

        private CompletableFuture<Optional<Reply>> send(Node node, Link link, long id) {
            boolean sliced = id < 0 && request.canWaitLongerThan(SLICE);
            CompletableFuture<Reply> reply = call.send(node, link, request.next(sliced ? SLICE : Long.MAX_VALUE));
            List<CompletableFuture<Boolean>> unblocks = new ArrayList<>();
            abandon = () -> abandon(call, link, reply);
            interrupt = () -> {
                if (id >= 0 && unblocks.isEmpty()) {
                    unblocks.add(unblock(node, id, reply));
                }
            };
            blocked.add(this);
            sent.complete(true);
            return reply.whenComplete((ignored, failure) -> blocked.remove(this))
                    .thenCompose(answer -> {
                        if (unblocks.isEmpty() || !answer.isNull()) {
                            return Futures.settled(unblocks)
                                    .thenApply(ignored ->
                                            sliced && answer.isNull() ? Optional.empty() : Optional.of(answer));
                        }
                        return unblocks.get(0).thenApply(cutShort -> cutShort ? Optional.empty() : Optional.of(answer));
                    });
        }

        /** Returns whether it ended the wait. Redis may not have read the command yet, so it can take several tries. */
        private CompletableFuture<Boolean> unblock(Node node, long id, CompletableFuture<Reply> reply) {
            if (reply.isDone()) {
                return completedFuture(false);
            }
            // If the command is still blocked afterwards, nothing was added to its streams before their ids were read.
            CompletableFuture<Reply> lastIds = node.line().call(request.lastIds());
            return node.line().ask("CLIENT", "UNBLOCK", id).thenCompose(unblocked -> {
                if (unblocked.integer() == 0) {
                    return ring.loop().after(UNBLOCK_AGAIN).thenCompose(ignored -> unblock(node, id, reply));
                }
                request.pinStreams(lastIds.join());
                return completedFuture(true);
            });
        }
    }
}
