package io.shardring.reshard.fault;

import io.shardring.testing.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Nodes that are Sentinel groups. */
final class Groups extends Nodes {
    private final Map<String, Group> groups = new TreeMap<>();

    Groups(String... names) {
        Stream.of(names)
                .map(name -> CompletableFuture.supplyAsync(() -> new Group(name), work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .forEach(group -> groups.put(group.name(), group));
    }

    Group get(String name) {
        return groups.get(name);
    }

    @Override
    List<String> names() {
        return List.copyOf(groups.keySet());
    }

    /** A promotion closes the direct connection, so it is named each time. */
    @Override
    RedisServer server(String name) {
        RedisServer primary = get(name).primary();
        primary.direct().clientSetname(DIRECT_NAME);
        return primary;
    }

    @Override
    String url(String name) {
        return get(name).url();
    }

    @Override
    public void close() {
        groups.values().forEach(Group::close);
    }
}
