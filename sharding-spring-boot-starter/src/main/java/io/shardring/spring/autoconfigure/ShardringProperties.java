package io.shardring.spring.autoconfigure;

import io.shardring.settings.CrossTag;
import io.shardring.settings.ExistingKeys;
import io.shardring.settings.ReadFrom;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The {@code sharding.redis.*} properties as the user wrote them. Null means that a property is not set. A component
 * added here is also a name that {@link PropertyNameCheck} accepts.
 *
 * @param enabled Whether to shard. If false, or with no nodes, Boot's own Redis set-up applies.
 * @param nodes The servers: addresses, objects with a url, name, weight, username, password and sentinel, or
 *     one comma-separated string of addresses. A Sentinel group is redis-sentinel://host:port,host:port#group.
 * @param username User for nodes that have none of their own. Defaults to spring.data.redis.username.
 * @param password Password for nodes that have none of their own. Defaults to spring.data.redis.password.
 * @param sentinel Login for the Sentinels of nodes that have none of their own.
 * @param database Database number on every node. Defaults to spring.data.redis.database, then 0.
 * @param ssl TLS for the nodes.
 * @param timeout Wait for one call, from 1ms to 24h. A blocking command gets its own wait on top. Defaults to
 *     spring.data.redis.timeout, then 5s.
 * @param connectTimeout Wait for a new connection, from 1ms to 24h. Defaults to spring.data.redis.connect-timeout,
 *     then 2s.
 * @param clientName Name that CLIENT LIST shows for the connections. Defaults to spring.data.redis.client-name.
 * @param readFrom Where the reads of a Sentinel group go. With "replica-preferred", a read can miss a recent write.
 * @param ejectAfter Time for which a node may be down before its keys are given up and the others take its share, from
 *     1ms to 24h. Only for rings that hold nothing but cache data. Defaults to never.
 * @param placement How keys are given to nodes.
 * @param revision Number of this layout, at least 1. Raise it with a change of nodes, weights or placement, and the keys
 *     move once no instance with another revision is left.
 * @param existingKeys What a ring's first start does about keys that are already on its nodes. "verify" stops the
 *     start if this layout would look for them elsewhere.
 * @param reshard How keys are moved.
 * @param admin What the Actuator endpoint may do.
 * @param crossTag What happens to a command that needs a common hash tag and has none. "warn" runs and logs it, on a
 *     ring of one node only.
 * @param stagingLimit Most data that one command may bring together from keys with no common hash tag.
 * @param proxy The Redis protocol port, for redis-cli and clients in other languages.
 */
@ConfigurationProperties(ShardringProperties.PREFIX)
public record ShardringProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue List<Node> nodes,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue Sentinel sentinel,
        @Nullable Integer database,
        @DefaultValue Ssl ssl,
        @Nullable Duration timeout,
        @Nullable Duration connectTimeout,
        @Nullable String clientName,
        @DefaultValue("primary") ReadFrom readFrom,
        @Nullable Duration ejectAfter,
        @DefaultValue Placement placement,
        @DefaultValue("1") int revision,
        @DefaultValue("verify") ExistingKeys existingKeys,
        @DefaultValue Reshard reshard,
        @DefaultValue Admin admin,
        @DefaultValue("refuse") CrossTag crossTag,
        @DefaultValue("64MB") DataSize stagingLimit,
        @DefaultValue Proxy proxy) {
    static final String PREFIX = "sharding.redis";

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "ShardringProperties[nodes=" + nodes + ", revision=" + revision + "]";
    }

    /**
     * One server, or one Sentinel group.
     *
     * @param url Address: host, host:port, redis://..., rediss://... or redis-sentinel://...
     * @param name What placement hashes, so that the address can change without moving keys. Defaults to host:port,
     *     or to the name of the Sentinel group.
     * @param weight Share of keys relative to the other nodes, at least 1.
     * @param username This node's own user.
     * @param password This node's own password.
     * @param sentinel Login for this node's own Sentinels.
     * @param range Its ids under the placement "range", as in 1-250000, or 250001- for the last node.
     * @param slots Its slots under the placement "slots", as in 0-511,900. With none on any node, they go by weight.
     * @param label What the placements "twemproxy" and "jedis" hash for it, if its name does not say.
     */
    public record Node(
            @Nullable String url,
            @Nullable String name,
            @DefaultValue("1") int weight,
            @Nullable String username,
            @Nullable String password,
            @DefaultValue Sentinel sentinel,
            @DefaultValue List<String> range,
            @DefaultValue List<String> slots,
            @Nullable String label) {

        /** Binds a node given as text. It must not check the text: Boot would print a rejected one, password and all. */
        public static Node valueOf(String url) {
            return new Node(url, null, 1, null, null, new Sentinel(null, null), List.of(), List.of(), null);
        }

        /** Leaves out the URL too, which can hold a password. */
        @Override
        public String toString() {
            return "Node[name=" + name + ", weight=" + weight + "]";
        }
    }

    /**
     * The login for Sentinels, which is separate from that for the servers that they watch.
     *
     * @param username User for the Sentinels. Defaults to spring.data.redis.sentinel.username.
     * @param password Password for the Sentinels. Defaults to spring.data.redis.sentinel.password.
     */
    public record Sentinel(
            @Nullable String username, @Nullable String password) {

        /** Leaves out the password. */
        @Override
        public String toString() {
            return "Sentinel[username=" + username + "]";
        }
    }

    /**
     * TLS for the nodes.
     *
     * @param enabled Whether every node uses TLS. Defaults to true if a bundle is set, then to
     *     spring.data.redis.ssl.enabled.
     * @param bundle Name of the SSL bundle with the trust and key material. Defaults to spring.data.redis.ssl.bundle.
     */
    public record Ssl(@Nullable Boolean enabled, @Nullable String bundle) {}

    /**
     * How keys are moved.
     *
     * @param keysPerSecond Cap on the background move. 0 means no cap.
     * @param keySizeLimit Memory of one moving key above which a reshard starts only with force.
     * @param settleTags Whether to move all keys of a hash tag before a script runs on it, for scripts that do not
     *     declare their keys. It costs a scan of the node for each tag.
     * @param force Whether the reshard that a raised revision starts goes on despite findings that are forceable.
     * @param offline Whether that reshard runs without waiting for other instances, which must all be stopped.
     * @param lost Names of nodes that are stopped for good, which that reshard removes. Their keys are given up.
     */
    public record Reshard(
            @DefaultValue("0") int keysPerSecond,
            @DefaultValue("64MB") DataSize keySizeLimit,
            @DefaultValue("false") boolean settleTags,
            @DefaultValue("false") boolean force,
            @DefaultValue("false") boolean offline,
            @DefaultValue List<String> lost) {}

    /**
     * What the Actuator endpoint may do.
     *
     * @param enabled Whether the endpoint may start, pause, throttle, resume and reverse a reshard.
     * @param showKeys Whether the endpoint and its page show whole key names. Otherwise ids and tokens in them are masked.
     */
    public record Admin(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("false") boolean showKeys) {}

    /**
     * The Redis protocol port.
     *
     * @param port Port to listen on. 0 takes a free one. With none, nothing listens.
     * @param address Address to listen on. Defaults to loopback. Any other needs a password.
     * @param password What clients must send with AUTH. Required if the nodes have passwords.
     * @param ssl TLS for the port's clients.
     * @param maxConnections Most clients at a time. Defaults to 10000.
     * @param requestLimit Largest request or transaction, up to 512MB. Defaults to 64MB. A small heap lowers it.
     * @param backlogLimit Most replies that one client may leave unread. Defaults to 64MB. A small heap lowers it.
     */
    public record Proxy(
            @Nullable Integer port,
            @Nullable String address,
            @Nullable String password,
            @DefaultValue ProxySsl ssl,
            @Nullable Integer maxConnections,
            @Nullable DataSize requestLimit,
            @Nullable DataSize backlogLimit) {

        /** Leaves out the password. */
        @Override
        public String toString() {
            return "Proxy[address=" + address + ", port=" + port + "]";
        }
    }

    /**
     * TLS for the port's clients.
     *
     * @param bundle Name of the SSL bundle with the port's certificate and key. With one, the port speaks only TLS.
     * @param clientAuth With "need", a client must show a certificate that the bundle's trust store accepts.
     */
    public record ProxySsl(
            @Nullable String bundle, @DefaultValue("none") ClientAuth clientAuth) {}

    /** Whether the port's clients need a certificate. */
    public enum ClientAuth {
        NONE,
        NEED
    }

    /**
     * How keys are given to nodes.
     *
     * @param type Placement scheme: ring, modulo, range, slots, twemproxy, jedis or custom. Defaults to ring, or to custom
     *     if there is a CustomPlacement bean.
     * @param hash Hash function. Each type has its own choices and default.
     * @param virtualNodes For ring: points for each unit of weight. Defaults to 1000.
     * @param distribution For twemproxy: ketama or modula. Defaults to ketama.
     * @param labels For jedis: jedis-3, or jedis-2.9 for named shards of Jedis before 2.10. Defaults to jedis-3.
     * @param hashTag For twemproxy and jedis: the two characters round a key's tag, in quotes. Defaults to none.
     * @param name For custom: the name of the CustomPlacement bean's rule, if there are several.
     */
    public record Placement(
            @Nullable String type,
            @Nullable String hash,
            @Nullable Integer virtualNodes,
            @Nullable String distribution,
            @Nullable String labels,
            @Nullable String hashTag,
            @Nullable String name) {}
}
