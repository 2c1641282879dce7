package io.shardring.settings;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Where a node is found. It holds no credentials, so it is safe to show and to record. */
public sealed interface Address {

    /** Reads what {@link #url} gave. */
    static Address of(String url) {
        return NodeUrl.parse("nodes", url, false).address();
    }

    /** The address as a setting would give it. */
    String url();

    /** The name of a node that was given none. */
    String defaultName();

    boolean tls();

    /** Equal for two addresses that plainly lead to one server. */
    String identity();

    /**
     * One server.
     *
     * @param host a name or an IP address in lower case, without brackets, never resolved
     */
    record Server(String host, int port, boolean tls) implements Address {
        private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "::1");

        /** {@code host:port}, with an IPv6 address in brackets. */
        @Override
        public String defaultName() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }

        @Override
        public String url() {
            return (tls ? "rediss://" : "") + defaultName();
        }

        @Override
        public String identity() {
            return LOOPBACK.contains(host) ? "localhost:" + port : defaultName();
        }
    }

    /** A primary and its replicas, which these Sentinels know by this name. Their order does not matter. */
    record Group(String name, List<Server> sentinels, boolean tls) implements Address {

        public Group {
            sentinels = sentinels.stream()
                    .distinct()
                    .sorted(Comparator.comparing(Server::defaultName))
                    .toList();
        }

        @Override
        public String defaultName() {
            return name;
        }

        @Override
        public String url() {
            return (tls ? "rediss" : "redis") + "-sentinel://" + join(Server::defaultName) + "#" + name;
        }

        @Override
        public String identity() {
            return join(Server::identity) + "#" + name;
        }

        private String join(Function<Server, String> text) {
            return sentinels.stream().map(text).collect(Collectors.joining(","));
        }
    }
}
