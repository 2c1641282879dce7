package io.shardring.testing;

import java.util.regex.Pattern;

/**
 * Chooses the bytes that a {@link Relay} disturbs.
 *
 * @param name the name that a connection must give itself in its first request
 * @param marker text that some request on the connection must have held; empty for none
 */
public record Traffic(boolean requests, boolean replies, Pattern name, String marker) {
    private static final Pattern ANY = Pattern.compile(".*");

    public static final Traffic ALL = new Traffic(true, true, ANY, "");
    public static final Traffic REQUESTS = new Traffic(true, false, ANY, "");
    public static final Traffic REPLIES = new Traffic(false, true, ANY, "");

    /** Only on the connections of the instance whose settings have this client name. */
    public Traffic of(String clientName) {
        return named(".*:" + Pattern.quote(clientName));
    }

    /** Only on connections whose whole first name matches. */
    public Traffic named(String regex) {
        return new Traffic(requests, replies, Pattern.compile(regex), marker);
    }

    /** On each connection, only from the first read of requests that holds this text. */
    public Traffic from(String text) {
        return new Traffic(requests, replies, name, text);
    }
}
