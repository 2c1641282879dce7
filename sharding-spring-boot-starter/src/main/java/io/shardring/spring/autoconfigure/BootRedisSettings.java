package io.shardring.spring.autoconfigure;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Reads {@code spring.data.redis.*} as Boot does, for the settings that the ring leaves unset, and remembers what it
 * handed out. For one start, on one thread.
 */
final class BootRedisSettings {
    static final String PREFIX = "spring.data.redis";
    private static final String URL = "url";

    /** These groups work above the connection, so they keep their effect. */
    private static final List<String> UNAFFECTED = List.of("repositories.", "listener.");

    private final Environment environment;
    private final Binder binder;

    /** From the ring's setting to the property that supplied it. */
    private final Map<String, String> taken = new LinkedHashMap<>();

    BootRedisSettings(Environment environment) {
        this.environment = environment;
        this.binder = Binder.get(environment);
    }

    @Nullable
    String username() {
        Url url = url();
        return url == null ? take("username", String.class) : taken("username", URL, url.username());
    }

    @Nullable
    String password() {
        Url url = url();
        return url == null ? take("password", String.class) : taken("password", URL, url.password());
    }

    @Nullable
    String sentinelUsername() {
        return take("sentinel.username", String.class);
    }

    @Nullable
    String sentinelPassword() {
        return take("sentinel.password", String.class);
    }

    @Nullable
    Integer database() {
        Url url = url();
        return url == null ? take("database", Integer.class) : taken("database", URL, url.database());
    }

    boolean sslEnabled() {
        Url url = url();
        if (url != null && url.tls()) {
            taken.put("ssl.enabled", URL);
            return true;
        }
        Boolean enabled = take("ssl.enabled", Boolean.class);
        return enabled != null ? enabled : StringUtils.hasText(sslBundle());
    }

    @Nullable
    String sslBundle() {
        return Boolean.FALSE.equals(read("ssl.enabled", Boolean.class)) ? null : take("ssl.bundle", String.class);
    }

    @Nullable
    Duration timeout() {
        return take("timeout", Duration.class);
    }

    @Nullable
    Duration connectTimeout() {
        return take("connect-timeout", Duration.class);
    }

    @Nullable
    String clientName() {
        return take("client-name", String.class);
    }

    /** The full name of the property that gave the ring this setting. */
    String sourceOf(String setting) {
        String property = taken.get(setting);
        return property != null ? PREFIX + "." + property : ShardringProperties.PREFIX + "." + setting;
    }

    /** The settings that were taken from here, each with its source. */
    List<String> used() {
        return taken.keySet().stream()
                .map(setting -> setting + " from " + sourceOf(setting))
                .toList();
    }

    /** The properties that are set but have no effect on the ring. */
    List<String> unused() {
        Stream<String> properties = PropertyNames.below(PREFIX, environment).stream()
                .filter(name -> taken.values().stream().noneMatch(name::means))
                .filter(name -> UNAFFECTED.stream().noneMatch(name.path()::startsWith))
                .map(name -> PREFIX + "." + name.printable());
        // Some of a URL may be used, but never the server that it names.
        Stream<String> address =
                taken.containsValue(URL) ? Stream.of("the address in " + PREFIX + "." + URL) : Stream.empty();
        return Stream.concat(properties, address).distinct().sorted().toList();
    }

    private <T> @Nullable T take(String property, Class<T> type) {
        return taken(property, property, read(property, type));
    }

    private <T> @Nullable T taken(String setting, String property, @Nullable T value) {
        if (value != null) {
            taken.put(setting, property);
        }
        return value;
    }

    private <T> @Nullable T read(String property, Class<T> type) {
        return binder.bind(PREFIX + "." + property, type).orElse(null);
    }

    private @Nullable Url url() {
        String text = read(URL, String.class);
        return text == null || text.isBlank() ? null : Url.parse(text.strip());
    }

    /** As in Boot, a URL replaces the user, password and database properties, also where it has none itself. */
    private record Url(
            @Nullable String username,
            @Nullable String password,
            @Nullable Integer database,
            boolean tls) {

        static Url parse(String text) {
            try {
                URI uri = new URI(text);
                boolean tls = "rediss".equalsIgnoreCase(uri.getScheme());
                if (uri.getAuthority() == null || !(tls || "redis".equalsIgnoreCase(uri.getScheme()))) {
                    throw malformed();
                }
                // URI gives no user information when the host has an underscore.
                String user = uri.getAuthority()
                        .substring(0, Math.max(0, uri.getAuthority().lastIndexOf('@')));
                int colon = user.indexOf(':');
                return new Url(
                        colon > 0 ? user.substring(0, colon) : null,
                        user.isEmpty() ? null : user.substring(colon + 1),
                        uri.getPath().length() > 1
                                ? Integer.valueOf(uri.getPath().substring(1))
                                : null,
                        tls);
            } catch (URISyntaxException | NumberFormatException e) {
                throw malformed();
            }
        }

        private static SetupException malformed() {
            return SetupException.invalid(
                    PREFIX + "." + URL,
                    "The URL is malformed, and the ring takes its user, password, database and TLS from it.",
                    "Remove it, or write redis://user:password@host:port/database with the password percent-encoded.");
        }

        @Override
        public String toString() {
            return "Url[username=" + username + "]";
        }
    }
}
