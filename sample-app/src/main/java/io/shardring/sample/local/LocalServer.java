package io.shardring.sample.local;

/** A running server on loopback. */
public record LocalServer(String name, int port, ProcessHandle process) {
    public static final String HOST = "127.0.0.1";

    public String address() {
        return HOST + ":" + port;
    }
}
