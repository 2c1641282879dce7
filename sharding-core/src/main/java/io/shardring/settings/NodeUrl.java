package io.shardring.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.RedisURI;
import io.lettuce.core.SslVerifyMode;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed node URL. {@link java.net.URI} would not do: it rejects host names with an underscore, and its errors
 * repeat the text. Errors here never do, because any part of a malformed URL can be a password.
 */
record NodeUrl(
        Address address,
        String servers,
        Credentials credentials,
        @Nullable Integer database,
        SslVerifyMode verifyPeer) {
    private static final int SENTINEL_PORT = 26379;
    private static final Pattern URL = Pattern.compile("(?:(?<scheme>[A-Za-z][A-Za-z+-]*)://(?:(?<user>.*)@)?)?"
            + "(?<servers>[^/?#]*)(?:/(?<path>[^?#]*))?(?:\\?(?<query>[^#]*))?(?:#(?<group>.*))?");
    private static final Pattern SERVER = Pattern.compile("(?<host>\\[[^\\]]*]|[^:]*)(?::(?<port>.*))?");
    private static final Pattern UNFINISHED_GROUP =
            Pattern.compile("(?i)\\s*rediss?-sentinel://(?!.*sentinelMasterId=)[^#]*");
    private static final Pattern HOST =
            Pattern.compile("[a-z0-9_][a-z0-9_.-]{0,252}|\\[[0-9a-f.]*:[0-9a-f:.]+(%\\w+)?]");
    private static final String FORMS = "Write host, host:port, [IPv6]:port or redis://user:password@host:port,"
            + " and percent-encode any of @ : / , % in a password.";

    /** Parses the text of the given property. */
    static NodeUrl parse(String property, String text, boolean tlsByDefault) {
        try {
            return parse(text, tlsByDefault);
        } catch (Malformed e) {
            throw new InvalidSettingsException(property, e.problem, e.cure);
        }
    }

    private static NodeUrl parse(String text, boolean tlsByDefault) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw new Malformed("The address is malformed.", FORMS);
        }
        String scheme = lower(url.group("scheme"));
        boolean tls = asksForTls(scheme) || tlsByDefault;
        Map<String, String> query = parameters(requireNonNullElse(url.group("query"), ""));
        String group = query.getOrDefault("sentinelmasterid", url.group("group"));
        if (group != null && !scheme.endsWith("-sentinel")) {
            throw new Malformed(
                    "The address names a group, but is not a Sentinel's.",
                    "Start it with redis-sentinel://, or percent-encode a # in a password.");
        }
        Address address = scheme.endsWith("-sentinel")
                ? group(url.group("servers"), group, tls)
                : server(url.group("servers"), RedisURI.DEFAULT_REDIS_PORT, tls);
        String database = query.getOrDefault("database", query.getOrDefault("db", lower(url.group("path"))));
        return new NodeUrl(
                address,
                url.group("servers"),
                credentials(url.group("user")),
                database.isEmpty() ? null : number(database, "database", 0, 999_999_999),
                verifyMode(query.getOrDefault("verifypeer", "full")));
    }

    /** The host and port with the case that they were written in, and no brackets; or the group's name. */
    String asWritten() {
        return address instanceof Address.Server server
                ? servers.replaceAll("[\\[\\]\\s]", "")
                                .substring(0, server.host().length()) + ":" + server.port()
                : address.defaultName();
    }

    /** Whether the text is a group's URL that ends before the group's name. */
    static boolean isUnfinishedGroup(@Nullable String text) {
        return text != null && UNFINISHED_GROUP.matcher(text).matches();
    }

    private static Address.Server server(String text, int defaultPort, boolean tls) {
        Matcher server = SERVER.matcher(lower(text));
        if (!server.matches() || !HOST.matcher(server.group("host").strip()).matches()) {
            throw new Malformed(
                    "The address has "
                            + (text.contains("${") ? "a placeholder that was not resolved." : "no valid host."),
                    FORMS);
        }
        int port = server.group("port") == null ? defaultPort : number(server.group("port"), "port", 1, 65535);
        return new Address.Server(server.group("host").replaceAll("[\\[\\]\\s]", ""), port, tls);
    }

    private static Address.Group group(String sentinels, @Nullable String name, boolean tls) {
        List<Address.Server> servers = Stream.of(sentinels.split(","))
                .filter(text -> !text.isBlank())
                .map(text -> server(text, SENTINEL_PORT, tls))
                .toList();
        if (servers.isEmpty() || name == null || !name.strip().matches("[\\w.:-]{1,200}")) {
            throw new Malformed(
                    "The address needs Sentinels and a plain name of their group.",
                    "Write redis-sentinel://host:port,host:port#group.");
        }
        return new Address.Group(name.strip(), servers, tls);
    }

    private static boolean asksForTls(String scheme) {
        return switch (scheme) {
            case "", "redis", "redis-sentinel" -> false;
            case "rediss", "redis+ssl", "rediss-sentinel" -> true;
            default ->
                throw new Malformed(
                        "The address has an unknown scheme.", "Use redis://, rediss:// for TLS, or redis-sentinel://.");
        };
    }

    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2
                    && Set.of("database", "db", "verifypeer", "sentinelmasterid")
                            .contains(lower(parts[0]))) {
                parameters.put(lower(parts[0]), parts[1].strip());
            } else if (!pair.isEmpty()) {
                throw new Malformed(
                        "The address has a parameter other than database or verifyPeer.",
                        "Remove it. The timeout and the client name are settings of the whole ring.");
            }
        }
        return parameters;
    }

    private static SslVerifyMode verifyMode(String text) {
        try {
            return SslVerifyMode.valueOf(text.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new Malformed("The address has an unknown verifyPeer mode.", "Use FULL, CA or NONE.");
        }
    }

    /** As in Lettuce, text with no colon is a password. */
    private static Credentials credentials(@Nullable String userInfo) {
        if (userInfo == null) {
            return Credentials.NONE;
        }
        int colon = userInfo.indexOf(':');
        return Credentials.of(
                colon < 0 ? null : decode(userInfo.substring(0, colon)), decode(userInfo.substring(colon + 1)));
    }

    private static String decode(String text) {
        try {
            // A plus is a space in a form, but not in a URL's user information.
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new Malformed("The user or password has a % that starts no escape.", "Write a % as %25.");
        }
    }

    private static int number(String text, String what, int min, int max) {
        int value = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : -1;
        if (value < min || value > max) {
            throw new Malformed("The address's " + what + " is not a number from " + min + " to " + max + ".", FORMS);
        }
        return value;
    }

    private static String lower(@Nullable String text) {
        return text == null ? "" : text.strip().toLowerCase(Locale.ROOT);
    }

    private static final class Malformed extends RuntimeException {
        final String problem;
        final String cure;

        Malformed(String problem, String cure) {
            this.problem = problem;
            this.cure = cure;
        }
    }
}
