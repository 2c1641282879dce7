package io.shardring.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import io.lettuce.core.SslVerifyMode;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parsed node URL. {@link java.net.URI} would not do: it rejects host names with an underscore, and its errors
 * repeat the text. Errors here never do, because any part of a malformed URL can be a password.
 */
record NodeUrl(
        Address address, Credentials credentials, @Nullable Integer database, SslVerifyMode verifyPeer) {
    private static final Pattern URL = Pattern.compile(
            "(?:(?<scheme>[A-Za-z][A-Za-z+-]*)://(?:(?<user>.*)@)?)?"
                    + "(?<host>\\[[^\\]]*]|[^:/?#]*)(?::(?<port>[^/?#]*))?(?:/(?<path>[^?#]*))?(?:\\?(?<query>[^#]*))?(?:#.*)?");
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
        boolean tls = asksForTls(lower(url.group("scheme"))) || tlsByDefault;
        String host = lower(url.group("host"));
        if (!HOST.matcher(host).matches()) {
            String cause = text.contains("${") ? "has a placeholder that was not resolved." : "has no valid host.";
            throw new Malformed("The address " + cause, FORMS);
        }
        int port =
                url.group("port") == null ? RedisURI.DEFAULT_REDIS_PORT : number(url.group("port"), "port", 1, 65535);
        Map<String, String> query = parameters(lower(url.group("query")));
        String database = query.getOrDefault("database", query.getOrDefault("db", lower(url.group("path"))));
        return new NodeUrl(
                new Address(host.replaceAll("[\\[\\]]", ""), port, tls),
                credentials(url.group("user")),
                database.isEmpty() ? null : number(database, "database", 0, 999_999_999),
                verifyMode(query.getOrDefault("verifypeer", "full")));
    }

    private static boolean asksForTls(String scheme) {
        return switch (scheme) {
            case "", "redis" -> false;
            case "rediss", "redis+ssl" -> true;
            case "redis-sentinel", "rediss-sentinel" ->
                throw new Malformed("Sentinel groups are not supported.", "List the primary's own address.");
            default -> throw new Malformed("The address has an unknown scheme.", "Use redis://, or rediss:// for TLS.");
        };
    }

    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && Set.of("database", "db", "verifypeer").contains(parts[0])) {
                parameters.put(parts[0], parts[1]);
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
            return Credentials.of(null, null);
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
