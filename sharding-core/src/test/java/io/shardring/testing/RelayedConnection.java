package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A client's socket and the one to the server, with a thread for each direction. */
final class RelayedConnection {
    private static final Pattern NAME = Pattern.compile("(?i)SETNAME\r\n\\$\\d+\r\n(.*)\r\n");

    private final Socket client;
    private final Socket server;
    private final List<Fault> faults;
    private volatile String name;

    RelayedConnection(Socket client, Socket server, List<Fault> faults) throws IOException {
        this.client = client;
        this.server = server;
        this.faults = faults;
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
    }

    /** Completes when both directions have ended. Each ends alone, so held requests can outlive their sender. */
    CompletableFuture<?> start() {
        return CompletableFuture.allOf(
                        CompletableFuture.runAsync(() -> pump(client, server), Relay::inBackground),
                        CompletableFuture.runAsync(() -> pump(server, client), Relay::inBackground))
                .whenComplete((ignored, failure) -> cut());
    }

    /** The name in the first request, or empty. */
    String name() {
        return name == null ? "" : name;
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[64 * 1024];
        try {
            String read;
            do {
                read = read(from, buffer);
                to.getOutputStream().write(disturb(from == client, read).getBytes(ISO_8859_1));
            } while (!read.isEmpty());
            to.shutdownOutput();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty at the end of the stream, however that came. */
    private static String read(Socket from, byte[] buffer) {
        try {
            return new String(buffer, 0, Math.max(0, from.getInputStream().read(buffer)), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    private String disturb(boolean request, String read) {
        if (request && name == null) {
            Matcher given = NAME.matcher(read);
            name = given.find() ? given.group(1) : "";
        }
        String bytes = read;
        for (Fault fault : faults) {
            bytes = fault.apply(this, request, bytes);
        }
        return bytes;
    }

    void cut() {
        close(client);
        close(server);
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
