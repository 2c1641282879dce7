package io.shardring.settings;

import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * The Redis protocol port.
 *
 * @param port 0 takes a free one
 * @param address to listen on; null for loopback
 * @param password what clients must send; null for none
 * @param tls makes a server's engine for each connection; null for no TLS
 * @param maxConnections the next client is turned away
 * @param requestLimit the most bytes in one request
 * @param backlogLimit a client that leaves half as many bytes unread has to wait; a subscriber beyond it is closed
 */
public record ProxySettings(
        int port,
        @Nullable String address,
        @Nullable String password,
        @Nullable Supplier<SSLEngine> tls,
        int maxConnections,
        long requestLimit,
        long backlogLimit) {
    private static final int MAX_PORT = 65535;

    /** Redis closes a connection at a longer string, and the nodes' connections are shared. */
    private static final long MAX_REQUEST = 512L << 20;

    public ProxySettings {
        address = address == null || address.isBlank() ? null : address.strip();
        password = Credentials.of(null, password).password();
        Checks.atLeast("proxy.max-connections", maxConnections, 1);
        Checks.atLeast("proxy.backlog-limit", backlogLimit, 1);
        Checks.between("proxy.port", port, 0, MAX_PORT);
        Checks.between("proxy.request-limit", requestLimit, 1, MAX_REQUEST);
    }

    /** On loopback, with no password and the default limits. */
    public static ProxySettings onPort(int port) {
        return new ProxySettings(port, null, null, null, 10_000, 64L << 20, 64L << 20);
    }

    public ProxySettings withAddress(@Nullable String value) {
        return new ProxySettings(port, value, password, tls, maxConnections, requestLimit, backlogLimit);
    }

    public ProxySettings withPassword(@Nullable String value) {
        return new ProxySettings(port, address, value, tls, maxConnections, requestLimit, backlogLimit);
    }

    public ProxySettings withLimits(int connections, long requestBytes, long backlogBytes) {
        return new ProxySettings(port, address, password, tls, connections, requestBytes, backlogBytes);
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "ProxySettings[address=" + address + ", port=" + port + "]";
    }
}
