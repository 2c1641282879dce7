package io.shardring.node;

import static java.util.Objects.requireNonNullElse;

import io.shardring.error.NodeUnavailableException;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.settings.NodeConfig;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One server of the ring: the connection that all callers share, and a pool for those who cannot. */
public final class Node implements Line.Listener {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());

    private final NodeConfig config;
    private final Dialer dialer;
    private final Connector connector;
    private final Consumer<Node> onConnected;
    private final Line line;
    private final Leases leases;

    /** Opens connections to a node. */
    public interface Connector {
        /** One that may carry commands on keys. */
        CompletableFuture<Link> dial(Node node);

        /** One that never will. */
        CompletableFuture<Link> dialAuxiliary(Node node);
    }

    public Node(NodeConfig config, Dialer dialer, Connector connector, Consumer<Node> onConnected) {
        this.config = config;
        this.dialer = dialer;
        this.connector = connector;
        this.onConnected = onConnected;
        line = new Line(name(), dialer.loop(), dialer.timeout(), () -> connector.dial(this), this);
        leases = new Leases(name(), () -> connector.dial(this));
    }

    public String name() {
        return config.name();
    }

    public NodeConfig config() {
        return config;
    }

    public Line line() {
        return line;
    }

    public Leases leases() {
        return leases;
    }

    /** False once the node is known to be down. For any thread. */
    public boolean isUp() {
        return line.downReason() == null;
    }

    /** A connection for the caller alone, once all that was sent on the shared one has been answered. */
    public CompletableFuture<Link> lease() {
        return caughtUp().thenCompose(ignored -> leases.take());
    }

    /** Completes once all that has been sent on the shared connection so far has been answered. */
    public CompletableFuture<Reply> caughtUp() {
        return line.call(Request.NOTHING).exceptionally(failure -> {
            throw new NodeUnavailableException(
                    name(), requireNonNullElse(line.downReason(), "the connection broke"), false, null);
        });
    }

    /** A new line for a subscriber, who must tick and close it. */
    public Line subscriberLine(Predicate<Reply> messages, Line.Listener listener) {
        Supplier<CompletableFuture<Link>> dial =
                () -> connector.dialAuxiliary(this).thenApply(link -> {
                    link.onUnasked(messages);
                    return link;
                });
        return new Line(name(), dialer.loop(), dialer.timeout(), dial, listener);
    }

    @Override
    public void connected(boolean wasDown) {
        if (wasDown) {
            LOG.log(System.Logger.Level.INFO, this + " is up.");
        }
        onConnected.accept(this);
    }

    @Override
    public void wentDown(String reason) {
        LOG.log(
                System.Logger.Level.WARNING,
                this + " is down: " + reason + ". Calls for its keys fail until it is back.");
        leases.closeAll(reason);
    }

    public void tick() {
        line.tick();
        leases.tick();
    }

    public void close(String reason) {
        line.close(reason);
        leases.closeAll(reason);
    }

    @Override
    public String toString() {
        return config.toString();
    }
}
