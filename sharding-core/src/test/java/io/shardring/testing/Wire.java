package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import javax.net.SocketFactory;

/**
 * A bare socket to a loopback port that speaks the Redis protocol. It uses none of the product's code. Each character
 * stands for one byte.
 */
public final class Wire implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;

    /** A reply. The head is the whole of a scalar, or the first line of an aggregate. */
    public record Frame(String head, List<Frame> elements) {
        public boolean isError() {
            return head.startsWith("-");
        }

        /** The content of a bulk string. */
        public String body() {
            return head.substring(head.indexOf('\n') + 1, head.length() - 2);
        }

        /** The bytes that came. */
        @Override
        public String toString() {
            return head + elements.stream().map(Frame::toString).collect(Collectors.joining());
        }
    }

    public Wire(int port) {
        this(SocketFactory.getDefault(), port);
    }

    public Wire(SocketFactory sockets, int port) {
        socket = unchecked(() -> sockets.createSocket(InetAddress.getLoopbackAddress(), port));
        in = unchecked(() -> {
            socket.setSoTimeout(30_000);
            socket.setTcpNoDelay(true);
            return new BufferedInputStream(socket.getInputStream());
        });
    }

    /** Changes to this version of the protocol. */
    public Wire speaking(int version) {
        Frame hello = ask("HELLO", "" + version);
        if (hello.isError()) {
            throw new AssertionError(hello);
        }
        return this;
    }

    public static String encode(String... words) {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append(bulk(word));
        }
        return request.toString();
    }

    public static String bulk(String body) {
        return "$" + body.length() + "\r\n" + body + "\r\n";
    }

    public Wire write(String bytes) {
        return unchecked(() -> {
            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
            return this;
        });
    }

    public Wire send(String... words) {
        return write(encode(words));
    }

    public Frame ask(String... words) {
        return send(words).read();
    }

    /** The bytes of the command's reply. */
    public String call(String... words) {
        return ask(words).toString();
    }

    /** The bytes of the next reply. */
    public String next() {
        return read().toString();
    }

    public Frame read() {
        return unchecked(this::frame);
    }

    private Frame frame() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = 0; next != '\n'; line.append((char) next)) {
            next = in.read();
            if (next < 0) {
                throw new EOFException("The connection ended after: " + line);
            }
        }
        char type = line.charAt(0);
        int count = "$=*~>%".indexOf(type) < 0
                ? -1
                : Integer.parseInt(line.substring(1).strip());
        if ((type == '$' || type == '=') && count >= 0) {
            return new Frame(line + new String(in.readNBytes(count + 2), ISO_8859_1), List.of());
        }
        List<Frame> elements = new ArrayList<>();
        for (int i = 0; i < (type == '%' ? 2 * count : count); i++) {
            elements.add(frame());
        }
        return new Frame(line.toString(), elements);
    }

    /** Every whole reply until the other side closes the connection. */
    public List<Frame> rest() {
        List<Frame> frames = new ArrayList<>();
        try {
            while (true) {
                frames.add(frame());
            }
        } catch (EOFException | SocketException ended) {
            return frames;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Says that no more requests will come, as netcat does. */
    public Wire endRequests() {
        return unchecked(() -> {
            socket.shutdownOutput();
            return this;
        });
    }

    /** Ends with a reset, as the socket of a killed process can. */
    public void vanish() {
        unchecked(() -> {
            socket.setSoLinger(true, 0);
            return this;
        });
        close();
    }

    @Override
    public void close() {
        unchecked(() -> {
            socket.close();
            return this;
        });
    }

    private static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
