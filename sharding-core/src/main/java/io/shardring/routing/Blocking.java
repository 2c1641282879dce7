package io.shardring.routing;

import io.shardring.command.Command;
import io.shardring.node.Link;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.placement.HashTag;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs a command that waits in Redis on a connection of its own, so that it holds up nobody else. */
final class Blocking {
    private final Ring ring;
    private final Loop loop;
    private final Ordering ordering;
    private final Duration timeout;

    Blocking(Ring ring, Loop loop, Ordering ordering, Duration timeout) {
        this.ring = ring;
        this.loop = loop;
        this.ordering = ordering;
        this.timeout = timeout;
    }

    /** Completes once the command is sent. It must not hold its keys while it waits for someone to write them. */
    CompletableFuture<?> start(Call call, Command command) {
        Topology topology = ring.topology();
        Node node = command.keys().isEmpty()
                ? topology.anyNode()
                : topology.owner(command.keys().get(0));
        CompletableFuture<CompletableFuture<Reply>> sent =
                node.lease().thenApply(link -> block(call, node, link, command.request()));
        call.finishWith(sent.thenCompose(reply -> reply));
        return sent;
    }

    /** Sends the request on a leased connection, and gives that back afterwards. */
    CompletableFuture<Reply> block(Call call, Node node, Link link, Request request) {
        CompletableFuture<Reply> reply = call.send(node, link, request);
        call.ending()
                .thenRunAsync(
                        () -> {
                            if (!reply.isDone()) {
                                unblock(call, link);
                            }
                        },
                        loop);
        return reply.whenComplete((ignored, failure) -> {
            if (call.isDone()) {
                link.close("its caller gave up");
            }
            node.leases().giveBack(link);
        });
    }

    /** Later writes to the keys wait until Redis has dropped the command, or it could still take what they add. */
    private void unblock(Call call, Link link) {
        link.hangUp();
        loop.after(timeout).thenRun(() -> link.close("its caller gave up"));
        ordering.enter(
                new Claims(
                        List.of(),
                        List.copyOf(
                                call.command().keys().stream().map(HashTag::of).toList())),
                link::closed);
    }
}
