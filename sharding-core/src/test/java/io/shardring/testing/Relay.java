package io.shardring.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * A TCP relay on a loopback port, which disturbs chosen traffic to one server. For any thread.
 *
 * <pre>{@code
 * try (Fault lost = relay.swallow(Traffic.REPLIES.from("INCR"))) {
 *     redis.async().incr("k");
 *     lost.awaitHit();
 *     relay.cut();
 * }
 * }</pre>
 *
 * <p>It works on whole reads from a socket, so a fault also takes the commands that were written together with its
 * marker, and misses text that is split over two reads.
 */
public final class Relay implements AutoCloseable {
    private final int serverPort;
    private final ServerSocket listener;
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final Set<RelayedConnection> connections = ConcurrentHashMap.newKeySet();

    private Relay(int serverPort) throws IOException {
        this.serverPort = serverPort;
        listener = new ServerSocket(RedisServer.freePort(), 128, InetAddress.getByName("127.0.0.1"));
        inBackground(this::accept);
    }

    public static Relay to(RedisServer server) {
        try {
            return new Relay(server.port());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** {@code 127.0.0.1:port}. */
    public String address() {
        return "127.0.0.1:" + port();
    }

    /** Closes every connection at both ends, and loses what is held on it. New ones are accepted. */
    public void cut() {
        cut(Traffic.ALL);
    }

    /** Closes the connections with the traffic's name. */
    public void cut(Traffic traffic) {
        connections.stream()
                .filter(connection -> traffic.name().matcher(connection.name()).matches())
                // A snapshot, so that the client's new connection is not cut as well.
                .toList()
                .forEach(RelayedConnection::cut);
    }

    /** Closes a connection in place of passing on such traffic. With no marker, open connections are cut at once. */
    public Fault refuse(Traffic traffic) {
        Fault fault = add(traffic, (bytes, connection, lifted) -> {
            connection.cut();
            return "";
        });
        connections.stream().filter(fault::covers).forEach(RelayedConnection::cut);
        return fault;
    }

    /** Keeps the bytes, and any close behind them, until the fault is lifted. Then they arrive in order. */
    public Fault hold(Traffic traffic) {
        return add(traffic, (bytes, connection, lifted) -> {
            lifted.join();
            return bytes;
        });
    }

    /** Holds each read for this long, one read after another. */
    public Fault delay(Traffic traffic, Duration time) {
        return add(traffic, (bytes, connection, lifted) -> {
            lifted.copy()
                    .completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
            return bytes;
        });
    }

    /** Loses the bytes, and leaves the sockets open. Such a connection is out of step, so cut it before the lift. */
    public Fault swallow(Traffic traffic) {
        return rewrite(traffic, bytes -> "");
    }

    /** Changes each read, which is given as Latin-1 text. */
    public Fault rewrite(Traffic traffic, UnaryOperator<String> change) {
        return add(traffic, (bytes, connection, lifted) -> change.apply(bytes));
    }

    /** Changes nothing, and tells when such traffic has come. */
    public Fault watch(Traffic traffic) {
        return rewrite(traffic, UnaryOperator.identity());
    }

    private Fault add(Traffic traffic, Fault.Effect effect) {
        Fault fault = new Fault(traffic, effect);
        faults.removeIf(Fault::isLifted);
        faults.add(fault);
        return fault;
    }

    private void accept() {
        try {
            while (true) {
                connect(listener.accept());
            }
        } catch (IOException e) {
            close();
        }
    }

    private void connect(Socket client) {
        try {
            RelayedConnection connection = new RelayedConnection(client, new Socket("127.0.0.1", serverPort), faults);
            connections.add(connection);
            connection.start().whenComplete((ignored, failure) -> connections.remove(connection));
        } catch (IOException serverIsDown) {
            RelayedConnection.close(client);
        }
    }

    static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        RelayedConnection.close(listener);
        cut();
        faults.forEach(Fault::lift);
    }
}
