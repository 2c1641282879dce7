package io.shardring.settings;

import io.lettuce.core.SslOptions;
import io.shardring.error.ShardringException;
import io.shardring.placement.CustomPlacement;
import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A ring's settings. They are checked when built, and immutable. */
public final class ShardringSettings {
    public static final int MAX_NODES = 1024;

    private final List<NodeConfig> nodes;
    private final Credentials credentials;
    private final boolean ssl;
    private final boolean anyName;
    private final boolean showKeys;
    private final Credentials sentinelCredentials;
    private final LettuceSettings lettuce;
    private final ReadFrom readFrom;
    private final @Nullable Duration ejectAfter;
    private final ExistingKeys existingKeys;
    private final ReshardSettings reshard;
    private final int database;
    private final SslOptions sslOptions;
    private final Duration timeout;
    private final Duration connectTimeout;
    private final List<CustomPlacement> customPlacements;
    private final Layout layout;
    private final int revision;
    private final CrossTag crossTag;
    private final long stagingLimit;
    private final @Nullable String clientName;
    private final Function<ShardringException, RuntimeException> failures;

    private ShardringSettings(Builder builder) {
        database = (int) Checks.atLeast("database", builder.database, 0);
        customPlacements = List.copyOf(builder.customPlacements);
        Scheme scheme = builder.placement.check(null, customPlacements);
        revision = (int) Checks.atLeast("revision", builder.revision, 1);
        stagingLimit = Checks.atLeast("staging-limit", builder.stagingLimit, 1);
        timeout = Checks.positive("timeout", builder.timeout);
        connectTimeout = Checks.positive("connect-timeout", builder.connectTimeout);
        credentials = Credentials.of(builder.username, builder.password);
        ssl = builder.ssl;
        anyName = builder.anyName;
        showKeys = builder.showKeys;
        sentinelCredentials = builder.sentinelCredentials;
        lettuce = builder.lettuce;
        readFrom = builder.readFrom;
        ejectAfter = builder.ejectAfter == null ? null : Checks.positive("eject-after", builder.ejectAfter);
        nodes = new NodeList(credentials, sentinelCredentials, lettuce, database, ssl, scheme.type())
                .check(builder.nodes);
        layout = Seating.of(scheme, nodes).after(null);
        existingKeys = builder.existingKeys;
        reshard = builder.reshard;
        sslOptions = builder.sslOptions;
        crossTag = builder.crossTag;
        clientName = builder.clientName;
        failures = builder.failures;
        Checks.together(this);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Checks the nodes of another layout for this ring. They have only the credentials that they name themselves. */
    public List<NodeConfig> checkNodes(List<NodeSettings> others, PlacementType placement) {
        return new NodeList(Credentials.NONE, Credentials.NONE, LettuceSettings.DEFAULTS, database, ssl, placement)
                .check(others);
    }

    public List<NodeConfig> nodes() {
        return nodes;
    }

    /** For nodes that have none of their own. */
    public Credentials credentials() {
        return credentials;
    }

    public Credentials sentinelCredentials() {
        return sentinelCredentials;
    }

    public LettuceSettings lettuce() {
        return lettuce;
    }

    public ReadFrom readFrom() {
        return readFrom;
    }

    public @Nullable Duration ejectAfter() {
        return ejectAfter;
    }

    public boolean anyName() {
        return anyName;
    }

    public boolean showKeys() {
        return showKeys;
    }

    /** A key as a report may show it. */
    public String shown(Bytes key) {
        return showKeys ? key.readable() : Bytes.maskIds(key.readable());
    }

    public ExistingKeys existingKeys() {
        return existingKeys;
    }

    public ReshardSettings reshard() {
        return reshard;
    }

    public int database() {
        return database;
    }

    public SslOptions sslOptions() {
        return sslOptions;
    }

    public Duration timeout() {
        return timeout;
    }

    /** How long a status waits for a node: a little under the timeout, so that the whole answer is given within it. */
    public Duration statusWait() {
        return timeout.multipliedBy(9).dividedBy(10);
    }

    public Duration connectTimeout() {
        return connectTimeout;
    }

    /** The layout of a new ring with these settings. */
    public Layout layout() {
        return layout;
    }

    /** The layout that these settings ask for, of a ring that has this one. Slots stay where they are if they can. */
    public Layout layoutAfter(Layout current) {
        return Seating.of(layout.scheme(), nodes).after(current);
    }

    public List<CustomPlacement> customPlacements() {
        return customPlacements;
    }

    public int revision() {
        return revision;
    }

    public CrossTag crossTag() {
        return crossTag;
    }

    public long stagingLimit() {
        return stagingLimit;
    }

    public @Nullable String clientName() {
        return clientName;
    }

    public Function<ShardringException, RuntimeException> failures() {
        return failures;
    }

    /** Collects settings. Only the nodes are required. */
    public static final class Builder {
        private final List<NodeSettings> nodes = new ArrayList<>();
        private @Nullable String username;
        private @Nullable String password;
        private int database;
        private boolean ssl;
        private boolean anyName;
        private boolean showKeys;
        private Credentials sentinelCredentials = Credentials.NONE;
        private LettuceSettings lettuce = LettuceSettings.DEFAULTS;
        private ReadFrom readFrom = ReadFrom.PRIMARY;
        private @Nullable Duration ejectAfter;
        private SslOptions sslOptions = SslOptions.create();
        private Duration timeout = Duration.ofSeconds(5);
        private Duration connectTimeout = Duration.ofSeconds(2);
        private PlacementSettings placement = PlacementSettings.DEFAULTS;
        private final List<CustomPlacement> customPlacements = new ArrayList<>();
        private ExistingKeys existingKeys = ExistingKeys.VERIFY;
        private ReshardSettings reshard = ReshardSettings.DEFAULTS;
        private int revision = 1;
        private CrossTag crossTag = CrossTag.REFUSE;
        private long stagingLimit = 64L << 20;
        private @Nullable String clientName;
        private Function<ShardringException, RuntimeException> failures = failure -> failure;

        private Builder() {}

        /** Adds nodes by address. Each string may list several, separated by commas. */
        public Builder nodes(String... urls) {
            nodes.addAll(NodeSettings.listOf(urls));
            return this;
        }

        /** Adds a node. */
        public Builder node(NodeSettings node) {
            nodes.add(node);
            return this;
        }

        /** The user for nodes that have none of their own. */
        public Builder username(@Nullable String value) {
            username = value;
            return this;
        }

        /** The password for nodes that have none of their own. */
        public Builder password(@Nullable String value) {
            password = value;
            return this;
        }

        /** The database number on every node. Default 0. */
        public Builder database(int value) {
            database = value;
            return this;
        }

        /** Uses TLS for every node, as {@code rediss://} does for one. */
        public Builder ssl(boolean value) {
            ssl = value;
            return this;
        }

        /** Trust and key material for the nodes that use TLS. */
        public Builder sslOptions(SslOptions value) {
            sslOptions = value;
            return this;
        }

        /** The wait for one call. Default 5s. A blocking command gets its own wait on top. */
        public Builder timeout(Duration value) {
            timeout = value;
            return this;
        }

        /** The wait for a new connection. Default 2s. */
        public Builder connectTimeout(Duration value) {
            connectTimeout = value;
            return this;
        }

        /** Points on the ring for each unit of weight. Default 1000. Changing it changes where keys belong. */
        public Builder virtualNodes(int value) {
            return placement(placement.withVirtualNodes(value));
        }

        /** How keys are given to nodes. Default: the ring, or a custom placement if there is one. */
        public Builder placement(PlacementSettings value) {
            placement = value;
            return this;
        }

        /** Makes a placement of your own known. */
        public Builder customPlacement(CustomPlacement value) {
            customPlacements.add(value);
            return this;
        }

        /** Whether the first start checks the keys that are already on the nodes. Default {@code VERIFY}. */
        public Builder existingKeys(ExistingKeys value) {
            existingKeys = value;
            return this;
        }

        /** Lets a ring of one node take up a one-node record under whatever name that has, as a test container needs. */
        public Builder anyName(boolean value) {
            anyName = value;
            return this;
        }

        /** Shows whole key names in reports. By default the parts that look like ids or tokens are masked. */
        public Builder showKeys(boolean value) {
            showKeys = value;
            return this;
        }

        /** The login for Sentinels whose node has none of its own. */
        public Builder sentinelCredentials(@Nullable String user, @Nullable String secret) {
            sentinelCredentials = Credentials.of(user, secret);
            return this;
        }

        /** Lettuce's options and resources, and rotating credentials. */
        public Builder lettuce(LettuceSettings value) {
            lettuce = value;
            return this;
        }

        /** Where a Sentinel group's reads go. Default {@code PRIMARY}. */
        public Builder readFrom(ReadFrom value) {
            readFrom = value;
            return this;
        }

        /** Gives up the keys of a node that is down for this long. For caches only. Default null, for never. */
        public Builder ejectAfter(@Nullable Duration value) {
            ejectAfter = value;
            return this;
        }

        /** How keys are moved. */
        public Builder reshard(ReshardSettings value) {
            reshard = value;
            return this;
        }

        /** The number of this layout. Default 1. Raise it to move keys to a changed layout. */
        public Builder revision(int value) {
            revision = value;
            return this;
        }

        /** Whether commands that need a common hash tag are refused without one. Default {@code REFUSE}. */
        public Builder crossTag(CrossTag value) {
            crossTag = value;
            return this;
        }

        /** The most bytes of keys with no common tag that one command may bring together. Default 64 MB. */
        public Builder stagingLimit(long bytes) {
            stagingLimit = bytes;
            return this;
        }

        /** The name that {@code CLIENT LIST} shows for this application's connections. */
        public Builder clientName(@Nullable String value) {
            clientName = value == null || value.isBlank() ? null : value.strip();
            return this;
        }

        /** Turns Shardring's failures into the exceptions that callers get. By default they are thrown as they are. */
        public Builder failures(Function<ShardringException, RuntimeException> value) {
            failures = value;
            return this;
        }

        /**
         * Checks the settings.
         *
         * @throws InvalidSettingsException if one cannot work
         */
        public ShardringSettings build() {
            return new ShardringSettings(this);
        }
    }
}
