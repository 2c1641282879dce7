package io.shardring.settings;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node as the user wrote it. It is checked when the settings are built.
 *
 * @param url {@code host}, {@code host:port}, {@code redis://...}, {@code rediss://...} or {@code redis-sentinel://host:port,host:port#group}
 * @param name what placement hashes; if null, {@code host:port} or the Sentinel group
 * @param weight the node's share of keys relative to the others; at least 1
 * @param username this node's own user, if it differs from the ring's
 * @param password this node's own password, if it differs from the ring's
 * @param sentinel the credentials of this node's Sentinels, if they differ from the ring's
 * @param range its ids under the placement {@code range}, as in {@code 1-250000} or {@code 250001-}
 * @param slots its slots under the placement {@code slots}, as in {@code 0-511,900}
 * @param label what the placements {@code twemproxy} and {@code jedis} hash for it, if its name does not say
 */
public record NodeSettings(
        @Nullable String url,
        @Nullable String name,
        int weight,
        @Nullable String username,
        @Nullable String password,
        Credentials sentinel,
        @Nullable String range,
        @Nullable String slots,
        @Nullable String label) {
    public NodeSettings {
        range = range == null || range.isBlank() ? null : range;
        slots = slots == null || slots.isBlank() ? null : slots;
    }

    /** A node with none of the rarer settings. */
    public NodeSettings(
            @Nullable String url,
            @Nullable String name,
            int weight,
            @Nullable String username,
            @Nullable String password) {
        this(url, name, weight, username, password, Credentials.NONE, null, null, null);
    }

    public static NodeSettings of(String url) {
        return new NodeSettings(url, null, 1, null, null);
    }

    /** Nodes by address. Each string may list several, separated by commas. */
    public static List<NodeSettings> listOf(String... urls) {
        return Arrays.stream(urls)
                .flatMap(list -> Arrays.stream(list.split(",")))
                .map(NodeSettings::of)
                .toList();
    }

    public NodeSettings named(String newName) {
        return new NodeSettings(url, newName, weight, username, password, sentinel, range, slots, label);
    }

    public NodeSettings weighted(int newWeight) {
        return new NodeSettings(url, name, newWeight, username, password, sentinel, range, slots, label);
    }

    public NodeSettings authenticated(@Nullable String newUsername, String newPassword) {
        return new NodeSettings(url, name, weight, newUsername, newPassword, sentinel, range, slots, label);
    }

    public NodeSettings withSentinelCredentials(@Nullable String sentinelUsername, @Nullable String sentinelPassword) {
        return new NodeSettings(
                url,
                name,
                weight,
                username,
                password,
                Credentials.of(sentinelUsername, sentinelPassword),
                range,
                slots,
                label);
    }

    public NodeSettings withRange(@Nullable String value) {
        return new NodeSettings(url, name, weight, username, password, sentinel, value, slots, label);
    }

    public NodeSettings withSlots(@Nullable String value) {
        return new NodeSettings(url, name, weight, username, password, sentinel, range, value, label);
    }

    public NodeSettings withLabel(@Nullable String value) {
        return new NodeSettings(url, name, weight, username, password, sentinel, range, slots, value);
    }

    /** Leaves out the URL too, which can hold a password. */
    @Override
    public String toString() {
        return "NodeSettings[name=" + name + ", weight=" + weight + "]";
    }
}
