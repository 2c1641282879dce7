package io.shardring.placement;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A placement without its nodes, with every default filled in.
 *
 * @param hash the hash's name, or the custom placement's
 * @param virtualNodes 0 unless it is a ring
 * @param variant one of the type's variants, or empty
 * @param hashTag two characters, or empty where the type has none or a fixed rule
 */
public record Scheme(
        PlacementType type,
        String hash,
        int virtualNodes,
        String variant,
        String hashTag,
        @Nullable CustomPlacement custom) {
    public static final int DEFAULT_VIRTUAL_NODES = 1000;
    static final String KETAMA = "ketama";
    public static final String MODULA = "modula";
    static final String JEDIS_3 = "jedis-3";
    public static final String JEDIS_2 = "jedis-2.9";

    private static final int CODIS_SLOTS = 1024;
    private static final int CLUSTER_SLOTS = 16384;
    private static final int JEDIS_POINTS = 160;

    /** The default placement, with so many points for each unit of weight. */
    public static Scheme ring(int virtualNodes) {
        return new Scheme(PlacementType.RING, KeyHash.XXH3.text(), virtualNodes, "", "", null);
    }

    public static Scheme of(CustomPlacement custom) {
        return new Scheme(PlacementType.CUSTOM, custom.name(), 0, "", "", custom);
    }

    KeyHash keyHash() {
        return type.hashes().stream()
                .filter(each -> each.text().equals(hash))
                .findFirst()
                .orElseThrow();
    }

    /** How many slots a placement of that type has. */
    public int slots() {
        return keyHash() == KeyHash.CODIS ? CODIS_SLOTS : CLUSTER_SLOTS;
    }

    /** How many entries of the lookup table each unit of weight adds. */
    public int pointsPerWeight() {
        return type == PlacementType.JEDIS ? JEDIS_POINTS : variant.equals(MODULA) ? 1 : virtualNodes;
    }

    /** The rule for the part of a key that is hashed. */
    Tags tags() {
        if (custom != null) {
            return new Tags.Custom(custom);
        }
        if (type.isLabelled()) {
            return hashTag.isEmpty()
                    ? new Tags.None()
                    : type == PlacementType.JEDIS
                            ? new Tags.Jedis()
                            : new Tags.Pair(hashTag.charAt(0), hashTag.charAt(1), false);
        }
        return switch (keyHash()) {
            case NUMERIC_ID -> new Tags.NumericId();
            case CODIS -> new Tags.Pair('{', '}', true);
            default -> type == PlacementType.MODULO && keyHash() != KeyHash.XXH3 ? new Tags.None() : Tags.braces();
        };
    }

    /** The settings below {@code placement} that give it, in order. */
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("type", type.text());
        settings.put(type == PlacementType.CUSTOM ? "name" : "hash", hash);
        settings.put("virtual-nodes", virtualNodes == 0 ? "" : Integer.toString(virtualNodes));
        settings.put(type == PlacementType.JEDIS ? "labels" : "distribution", variant);
        settings.put("hash-tag", hashTag);
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    /** As in {@code twemproxy (hash md5, distribution ketama)}. */
    @Override
    public String toString() {
        return settings().entrySet().stream()
                .skip(1)
                .map(setting -> setting.getKey() + " " + setting.getValue())
                .collect(Collectors.joining(", ", type.text() + " (", ")"));
    }
}
