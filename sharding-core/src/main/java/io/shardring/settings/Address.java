package io.shardring.settings;

import java.util.Set;

/**
 * Where a server listens. It holds no credentials, so it is safe to show and to record.
 *
 * @param host a name or an IP address in lower case, without brackets, never resolved
 */
public record Address(String host, int port, boolean tls) {
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "::1");

    /** Reads what {@link #url} gave. */
    public static Address of(String url) {
        return NodeUrl.parse("nodes", url, false).address();
    }

    /** {@code host:port}, with an IPv6 address in brackets. It is the name of a node that was given none. */
    public String hostAndPort() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** The address as a setting would give it. */
    public String url() {
        return (tls ? "rediss://" : "") + hostAndPort();
    }

    /** Equal for two addresses that plainly lead to one server. */
    String server() {
        return LOOPBACK.contains(host) ? "localhost:" + port : hostAndPort();
    }
}
