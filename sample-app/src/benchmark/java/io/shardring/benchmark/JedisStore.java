package io.shardring.benchmark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisShardInfo;
import redis.clients.jedis.ShardedJedis;
import redis.clients.jedis.ShardedJedisPipeline;
import redis.clients.jedis.ShardedJedisPool;

/** Calls through a pool of ShardedJedis, with no Spring in between. */
@SuppressWarnings("deprecation")
final class JedisStore implements Store {
    private static final int TIMEOUT_MILLIS = 60_000;

    private final ShardedJedisPool pool;

    JedisStore(List<String> addresses) {
        List<JedisShardInfo> nodes = addresses.stream()
                .map(HostAndPort::parseString)
                .map(address -> new JedisShardInfo(address.getHost(), address.getPort(), TIMEOUT_MILLIS))
                .toList();
        pool = new ShardedJedisPool(Pools.roomy(), nodes);
    }

    @Override
    public @Nullable String get(String key) {
        try (ShardedJedis jedis = pool.getResource()) {
            return jedis.get(key);
        }
    }

    @Override
    public void set(String key, String value) {
        try (ShardedJedis jedis = pool.getResource()) {
            jedis.set(key, value);
        }
    }

    /** ShardedJedis has no MGET, so this sends one to each node, all before it reads a reply. */
    @Override
    public List<?> multiGet(List<String> keys) {
        try (ShardedJedis jedis = pool.getResource()) {
            Map<Jedis, List<Integer>> positions = new HashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                positions
                        .computeIfAbsent(jedis.getShard(keys.get(i)), node -> new ArrayList<>())
                        .add(i);
            }
            positions.forEach((node, wanted) -> {
                node.getClient().mget(wanted.stream().map(keys::get).toArray(String[]::new));
                // Asking for no replies is the public way to flush.
                node.getClient().getMany(0);
            });
            String[] values = new String[keys.size()];
            positions.forEach((node, wanted) -> {
                List<String> reply = node.getClient().getMultiBulkReply();
                for (int i = 0; i < reply.size(); i++) {
                    values[wanted.get(i)] = reply.get(i);
                }
            });
            return Arrays.asList(values);
        }
    }

    @Override
    public List<?> pipelineGet(List<String> keys) {
        try (ShardedJedis jedis = pool.getResource()) {
            ShardedJedisPipeline pipeline = jedis.pipelined();
            keys.forEach(pipeline::get);
            return pipeline.syncAndReturnAll();
        }
    }

    @Override
    public void pipelineSet(Map<String, String> entries) {
        try (ShardedJedis jedis = pool.getResource()) {
            ShardedJedisPipeline pipeline = jedis.pipelined();
            entries.forEach(pipeline::set);
            pipeline.sync();
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
