package io.shardring.benchmark;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Lengthens the round trip to a loopback port. Requests wait side by side, as on a long wire, and replies pass at once.
 * It listens until the JVM ends.
 */
final class DelayRelay {
    private static final int BUFFER_BYTES = 65_536;
    private static final ThreadFactory THREADS = daemons();
    // One thread keeps each connection's bytes in order.
    private static final ScheduledExecutorService WIRE = Executors.newSingleThreadScheduledExecutor(THREADS);

    private final int serverPort;
    private final Duration delay;

    private DelayRelay(int serverPort, Duration delay) {
        this.serverPort = serverPort;
        this.delay = delay;
    }

    /** Returns the relay's own port. */
    static int start(int serverPort, Duration delay) {
        try {
            ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
            DelayRelay relay = new DelayRelay(serverPort, delay);
            inBackground(listener, () -> relay.accept(listener));
            return listener.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(ServerSocket listener) throws IOException {
        while (true) {
            Socket client = listener.accept();
            inBackground(client, () -> serve(client));
        }
    }

    private void serve(Socket client) throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(client, () -> server.getInputStream().transferTo(client.getOutputStream()));
            InputStream requests = client.getInputStream();
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int length = requests.read(buffer); length >= 0; length = requests.read(buffer)) {
                sendLater(server, Arrays.copyOf(buffer, length));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A write fails only on a broken connection, which its reader ends.
    private void sendLater(Socket server, byte[] bytes) {
        WIRE.schedule(
                () -> {
                    server.getOutputStream().write(bytes);
                    return bytes.length;
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    /** Closes the socket when the work ends, for any reason. */
    private static void inBackground(Closeable socket, SocketWork work) {
        THREADS.newThread(() -> {
                    try (socket) {
                        work.run();
                    } catch (IOException expected) {
                        // One end has hung up, and the close tells the other.
                    }
                })
                .start();
    }

    private static ThreadFactory daemons() {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("relay-");
        threads.setDaemon(true);
        return threads;
    }

    private interface SocketWork {
        void run() throws IOException;
    }
}
