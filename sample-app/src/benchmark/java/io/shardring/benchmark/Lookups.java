package io.shardring.benchmark;

import io.shardring.placement.CustomPlacement;
import io.shardring.placement.KeyHash;
import io.shardring.placement.Placement;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import redis.clients.jedis.util.Hashing;
import redis.clients.jedis.util.ShardInfo;
import redis.clients.jedis.util.Sharded;

/** The lookups that {@link KeyLookup} times: every placement with every hash, and ShardedJedis's own. */
final class Lookups {
    static final int NODES = 100;

    private Lookups() {}

    /** By name, in the order of the report. Each gives a node's index. Ranges share out so many ids. */
    static Map<String, Supplier<ToIntFunction<byte[]>>> all(int ids) {
        Map<String, Supplier<ToIntFunction<byte[]>>> all = new LinkedHashMap<>();
        for (PlacementType type : PlacementType.values()) {
            for (KeyHash hash : type.hashes()) {
                PlacementSettings settings = PlacementSettings.of(type.text()).withHash(hash.text());
                Scheme scheme = settings.check(null, List.of());
                all.put(type.text() + ", " + hash.text(), () -> ours(scheme, ids));
                if (type == PlacementType.JEDIS) {
                    all.put("ShardedJedis, " + hash.text(), () -> jedis(hash, ours(scheme, ids)));
                } else if (hash == KeyHash.FNV1A_64) {
                    Scheme modula = settings.withDistribution(Scheme.MODULA).check(null, List.of());
                    all.put(type.text() + " modula, " + hash.text(), () -> ours(modula, ids));
                }
            }
        }
        all.put("custom, Arrays.hashCode", () -> ours(Scheme.of(new ByHashCode()), ids));
        return all;
    }

    private static ToIntFunction<byte[]> ours(Scheme scheme, int ids) {
        int width = ids / NODES + 1;
        List<Seat> seats = IntStream.range(0, NODES)
                .mapToObj(i -> new Seat(
                        "node" + i,
                        1,
                        null,
                        null,
                        scheme.type() == PlacementType.RANGE ? i * width + "-" + ((i + 1) * width - 1) : null,
                        null))
                .toList();
        Placement placement = new Seating(scheme, seats).after(null).placement();
        return key -> placement.owner(Bytes.of(key));
    }

    /** ShardedJedis connects to its shards when it is made, so this is the class that it inherits its lookup from. */
    private static ToIntFunction<byte[]> jedis(KeyHash hash, ToIntFunction<byte[]> ours) {
        Sharded<Integer, Shard> sharded = new Sharded<>(
                IntStream.range(0, NODES).mapToObj(Shard::new).toList(),
                hash == KeyHash.MD5 ? Hashing.MD5 : Hashing.MURMUR_HASH);
        ToIntFunction<byte[]> theirs = key -> sharded.getShardInfo(key).index;
        if (IntStream.range(0, NODES)
                .mapToObj(i -> Bytes.of("user:" + i).data())
                .anyMatch(key -> theirs.applyAsInt(key) != ours.applyAsInt(key))) {
            throw new IllegalStateException("ShardedJedis and the placement jedis do not have the same ring.");
        }
        return theirs;
    }

    /** A named shard with no server behind it. */
    private static final class Shard extends ShardInfo<Integer> {
        private final int index;

        Shard(int index) {
            super(1);
            this.index = index;
        }

        @Override
        protected Integer createResource() {
            return index;
        }

        @Override
        public String getName() {
            return "node" + index;
        }
    }

    /** As cheap a rule as a user could write, so that the time is mostly that of calling it. */
    private static final class ByHashCode implements CustomPlacement {
        @Override
        public String name() {
            return "hash-code";
        }

        @Override
        public Function<byte[], String> over(List<Node> nodes) {
            return key ->
                    nodes.get(Math.floorMod(Arrays.hashCode(key), nodes.size())).name();
        }
    }
}
