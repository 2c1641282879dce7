package io.shardring.spring.importer;

import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one pool of a {@code nutcracker.yml}. */
public final class TwemproxyImporter {
    private static final Pattern SERVER =
            Pattern.compile("(?<address>\\S{1,300}):(?<weight>\\d{1,9})(?:\\s++(?<name>\\S++))?");
    private static final Pattern ADDRESS = Pattern.compile("\\[?(?<host>[\\w.:%-]+)]?:(?<port>\\d{1,5})");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127\\..*|::1");
    private static final int MEMCACHED_PORT = 11211;
    private static final String NO_EJECTION = "The twemproxy placement ejects no node.";
    private static final String NO_PROXY = "The application talks to the nodes itself.";
    private static final List<String> OF_THE_PORT = List.of("backlog", "client_connections");
    private static final Map<String, String> DROPPED = Map.of(
            "preconnect", "The ring connects when the application starts.",
            "server_connections", "The ring manages its own connections.",
            "tcpkeepalive", "Set socket options with a ShardringLettuceCustomizer.",
            "server_retry_timeout", NO_EJECTION,
            "server_failure_limit", NO_EJECTION);

    private final Input input;
    private final String pool;
    private final Use use;

    /** Each is removed when it is read, so that the rest can be named. */
    private final Map<String, Tree> unread;

    private final ShardringSettings.Builder settings = ShardringSettings.builder();
    private final Map<String, String> more = new LinkedHashMap<>();
    private final Notes notes = new Notes();

    /**
     * One pool.
     *
     * @param listen where twemproxy listens for it: {@code host:port}, a socket's path, or empty if the file has none
     */
    public record Pool(String name, String listen, Imported settings) {}

    /** What takes the pool's place, which decides what the notes say. */
    public enum Use {
        /** An application with no port, whose settings are printed. */
        APPLICATION,
        /** A proxy, which takes over the pool's address and password too. */
        PROXY
    }

    private TwemproxyImporter(Input input, String pool, Use use, Tree tree) {
        this.use = use;
        this.input = input;
        this.pool = pool;
        this.unread = directives(tree);
    }

    /**
     * Reads the pool of that name or, with no name, the only Redis pool.
     *
     * @throws BadInputException if there is no such pool, or its keys could not be found
     */
    public static Pool read(Input input, @Nullable String pool, Use use) {
        Map<String, Tree> pools =
                Tree.parse(input, withoutTabs(input.tidyText()), "YAML", 0).fields();
        if (pools.isEmpty()
                || pools.values().stream().anyMatch(each -> each.fields().isEmpty())) {
            throw input.refusal("It is not a nutcracker.yml, which has pools' names at the left margin,"
                    + " and each pool's settings indented below its name.");
        }
        String name = pool != null ? pool.strip() : onlyRedisPool(input, pools);
        Tree chosen = pools.remove(name);
        if (chosen == null) {
            throw input.refusal(
                    "No pool is named \"" + name + "\". The pools are " + String.join(", ", pools.keySet()) + ".");
        }
        TwemproxyImporter importer = new TwemproxyImporter(input, name, use, chosen);
        if (!pools.isEmpty()) {
            importer.notes.add(
                    "Only the pool " + name + " was imported, not " + String.join(", ", pools.keySet()) + ".");
        }
        return importer.run();
    }

    /** YAML forbids tabs in indentation, so each counts as one step of the file's own. Those within a value stay. */
    private static String withoutTabs(String text) {
        int step = text.lines()
                .filter(line -> line.matches(" {1,8}+\\w.*"))
                .mapToInt(line -> line.length() - line.stripLeading().length())
                .min()
                .orElse(2);
        return text.lines().map(line -> withoutTabs(line, step)).collect(Collectors.joining("\n"));
    }

    private static String withoutTabs(String line, int step) {
        String rest = line.stripLeading();
        return line.substring(0, line.length() - rest.length()).replace("\t", " ".repeat(step))
                + rest.replaceFirst("^(-|[\\w-]++:)[ \t]++", "$1 ");
    }

    private static String onlyRedisPool(Input input, Map<String, Tree> pools) {
        List<String> redis = pools.keySet().stream()
                .filter(name ->
                        pools.size() == 1 || isTrue(directives(pools.get(name)).get("redis")))
                .toList();
        if (redis.size() != 1) {
            throw input.refusal(
                    redis.isEmpty()
                            ? "No pool has \"redis: true\", so all are memcached's."
                            : "It has several Redis pools: " + String.join(", ", redis) + ". Choose one with --pool.");
        }
        return redis.get(0);
    }

    private static Map<String, Tree> directives(@Nullable Tree pool) {
        Map<String, Tree> directives = new LinkedHashMap<>();
        if (pool != null) {
            pool.fields().forEach((name, value) -> directives.put(lower(name).replace('-', '_'), value));
        }
        return directives;
    }

    private Pool run() {
        if (!isTrue(take("redis"))) {
            throw refusal("It lacks \"redis: true\", so its servers are memcached, not Redis.");
        }
        readPlacement();
        readServers();
        readConnection();
        String listen = take("listen").text().strip();
        if (!listen.isEmpty() && use == Use.APPLICATION) {
            dropped("listen", NO_PROXY);
        }
        if (isTrue(take("auto_eject_hosts"))) {
            dropped(
                    "auto_eject_hosts",
                    "Calls for a node that is down fail. Keys written during an ejection may be misplaced, which"
                            + " verify shows. After a reshard to the ring placement, a cache can use eject-after.");
        }
        unread.keySet()
                .forEach(name -> dropped(
                        // A missing space can have made a password part of the name.
                        name.replaceFirst("(?s)(?<=^redis_auth).+|\\W.*", "..."), whyDropped(name)));
        return new Pool(pool, listen, new Imported(input.name(), settings, more, notes));
    }

    private String whyDropped(String name) {
        if (OF_THE_PORT.contains(name)) {
            return use == Use.APPLICATION ? NO_PROXY : "";
        }
        return DROPPED.getOrDefault(name, "twemproxy 0.5 has no such setting. Check its spelling.");
    }

    private void readPlacement() {
        String distribution = lower(scalar("distribution"));
        String hash = lower(scalar("hash"));
        if (distribution.equals("random")) {
            throw refusal("The distribution random gives a key no fixed server, so no placement can find it.");
        }
        if (hash.equals("crc32") && !distribution.equals("modula")) {
            notes.add("With crc32 and ketama, one server gets nearly every key. A reshard to the ring spreads them.");
        }
        PlacementSettings placement =
                PlacementSettings.of("twemproxy").withHash(hash).withDistribution(distribution);
        Tree tag = take("hash_tag");
        // Without quotes, YAML reads {} and [] as empty collections.
        String pair = Map.of().equals(tag.value()) ? "{}" : List.of().equals(tag.value()) ? "[]" : tag.text();
        settings.placement(tag.value() == null ? placement : placement.withHashTag(pair));
    }

    private void readServers() {
        List<Tree> servers = take("servers").items();
        if (servers.isEmpty()) {
            throw refusal("It has no list of servers.");
        }
        boolean loopback = false;
        for (int i = 0; i < servers.size(); i++) {
            Matcher server = SERVER.matcher(servers.get(i).text().strip());
            Matcher address = ADDRESS.matcher(server.matches() ? server.group("address") : "");
            if (server.matches() && server.group("address").startsWith("/")) {
                throw socket(server);
            } else if (!address.matches()) {
                throw refusal("Server " + (i + 1) + " is not written host:port:weight, or host:port:weight name.");
            }
            String host = address.group("host");
            int port = Integer.parseInt(address.group("port"));
            // As a name, what twemproxy hashes survives a change of address.
            String hashed = port == MEMCACHED_PORT ? host : host + ":" + address.group("port");
            settings.node(NodeSettings.of((host.contains(":") ? "[" + host + "]" : host) + ":" + port)
                    .named(server.group("name") != null ? server.group("name") : hashed)
                    .weighted(Integer.parseInt(server.group("weight"))));
            loopback |= LOOPBACK.matcher(host).matches();
        }
        if (loopback) {
            notes.add(
                    "Loopback addresses mean the proxy's machine. To run elsewhere, change each url and keep its name.");
        }
    }

    private BadInputException socket(Matcher server) {
        String path = server.group("address");
        return refusal(("The server %s is a Unix socket, and a node needs a TCP port. Give it one, and write it as"
                        + " \"HOST:PORT:%s %s\", quotes included, which keeps its keys in place.")
                .formatted(
                        path,
                        server.group("weight"),
                        server.group("name") != null ? server.group("name") : path + ":"));
    }

    private void readConnection() {
        int database = number("redis_db");
        String password = scalar("redis_auth");
        if (database > 0 && !password.isEmpty()) {
            dropped(
                    "redis_db",
                    "With redis_auth, twemproxy selects the database before it logs in, fails, and keeps its keys in"
                            + " database 0. If INFO keyspace shows them in db" + database + ", add database: "
                            + database + ".");
        } else if (database > 0) {
            settings.database(database);
            more.put("database", Integer.toString(database));
        }
        int timeout = number("timeout");
        if (timeout > 0) {
            settings.timeout(Duration.ofMillis(timeout)).connectTimeout(Duration.ofMillis(timeout));
            more.put("timeout", timeout + "ms");
            more.put("connect-timeout", timeout + "ms");
        } else {
            notes.add("With no timeout, twemproxy waits for ever. The ring's default timeout applies.");
        }
        if (!password.isEmpty()) {
            settings.password(password);
        }
        if (!password.isEmpty() && use == Use.APPLICATION) {
            notes.add("redis_auth is not printed. Put it in the environment variable " + Imported.PASSWORD_VARIABLE
                    + ".");
        }
    }

    private Tree take(String name) {
        Tree value = unread.remove(name);
        return value == null ? new Tree(null) : value;
    }

    private String scalar(String name) {
        Tree value = take(name);
        if (value.value() != null && !(value.value() instanceof String)) {
            throw refusal(name + " must be a single value. Put it in quotes.");
        }
        if ("".equals(value.value()) && !name.equals("redis_auth")) {
            throw refusal(name + " has no value.");
        }
        return value.text();
    }

    private int number(String name) {
        String text = scalar(name).strip();
        int number = text.isEmpty() ? 0 : new Tree(text).number();
        if (number < 0) {
            throw refusal(name + " must be a whole number, with no sign or unit.");
        }
        return number;
    }

    private static boolean isTrue(@Nullable Tree value) {
        return value != null && List.of("true", "yes", "on").contains(lower(value.text()));
    }

    private static String lower(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private void dropped(String setting, String reason) {
        notes.add((setting + " does not carry over. " + reason).stripTrailing());
    }

    private BadInputException refusal(String problem) {
        return input.refusal("Pool " + pool + ": " + problem);
    }
}
