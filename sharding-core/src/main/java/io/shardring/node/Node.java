package io.shardring.node;

import static java.util.Objects.requireNonNullElse;

import io.shardring.error.NodeUnavailableException;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ReadFrom;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server of the ring: the connection that all callers share, and a pool for those who cannot. */
public final class Node implements Line.Listener {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());

    /** Short, so that a promoted replica is used soon after Sentinel announces it. */
    private static final Duration PROMOTION_BACK_OFF = Duration.ofMillis(100);

    private final NodeConfig config;
    private final Duration backOff;
    private final @Nullable Readers readers;
    private final Dialer dialer;
    private final Connector connector;
    private final Consumer<Node> onConnected;
    private final Line line;
    private final Leases leases;
    private final Traffic traffic = new Traffic();

    /** Opens connections to a node. */
    public interface Connector {
        /** One that may carry commands on keys. */
        CompletableFuture<Link> dial(Node node);

        /** The name for one that never will. */
        String auxiliaryName();
    }

    public Node(NodeConfig config, Dialer dialer, Connector connector, Consumer<Node> onConnected) {
        this.config = config;
        this.dialer = dialer;
        this.connector = connector;
        this.onConnected = onConnected;
        boolean group = config.address() instanceof Address.Group;
        backOff = group ? PROMOTION_BACK_OFF : Line.BACK_OFF;
        readers = group && dialer.readFrom() == ReadFrom.REPLICA_PREFERRED
                ? new Readers(config, dialer, connector)
                : null;
        line = new Line(name(), dialer.loop(), dialer.timeout(), backOff, () -> connector.dial(this), this);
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

    public Traffic traffic() {
        return traffic;
    }

    public Leases leases() {
        return leases;
    }

    /** What its Sentinels last said, if it is a group. */
    public Optional<Sentinels.View> group() {
        return dialer.view(config);
    }

    /** Whether reads can go to a replica. For any thread. */
    public boolean hasReaders() {
        return readers != null && readers.any();
    }

    public @Nullable Line nextReader() {
        return readers == null ? null : readers.next();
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
                () -> dialer.dial(config, connector.auxiliaryName()).thenApply(link -> {
                    link.onUnasked(messages);
                    return link;
                });
        return new Line(name(), dialer.loop(), dialer.timeout(), backOff, dial, listener);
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

    @Override
    public void flushed() {
        traffic.flushed();
    }

    public void tick() {
        line.tick();
        traffic.tick(line.waiting());
        leases.tick();
        if (readers != null && !line.isClosed()) {
            readers.tick();
        }
    }

    public void close(String reason) {
        line.close(reason);
        if (readers != null) {
            readers.close(reason);
        }
        leases.closeAll(reason);
    }

    @Override
    public String toString() {
        return config.toString();
    }
}
