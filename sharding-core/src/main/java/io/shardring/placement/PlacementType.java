package io.shardring.placement;

import java.util.List;
import java.util.Locale;

/** The ways to give keys to nodes, and what can be set for each. The first of each list is the default. */
public enum PlacementType {
    RING,
    MODULO,
    RANGE,
    SLOTS,
    TWEMPROXY,
    JEDIS,
    CUSTOM;

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    public List<KeyHash> hashes() {
        return switch (this) {
            case RING -> List.of(KeyHash.XXH3, KeyHash.DJBX33A);
            case MODULO ->
                List.of(
                        KeyHash.XXH3,
                        KeyHash.NUMERIC_ID,
                        KeyHash.JAVA_HASHCODE,
                        KeyHash.DJBX33A,
                        KeyHash.DJBX33A_PHP64);
            case RANGE -> List.of(KeyHash.NUMERIC_ID);
            case SLOTS -> List.of(KeyHash.CODIS, KeyHash.CLUSTER);
            case TWEMPROXY ->
                List.of(
                        KeyHash.FNV1A_64,
                        KeyHash.FNV1_64,
                        KeyHash.FNV1A_32,
                        KeyHash.FNV1_32,
                        KeyHash.MD5,
                        KeyHash.CRC16,
                        KeyHash.CRC32,
                        KeyHash.CRC32A,
                        KeyHash.MURMUR,
                        KeyHash.ONE_AT_A_TIME,
                        KeyHash.HSIEH,
                        KeyHash.JENKINS);
            case JEDIS -> List.of(KeyHash.MURMUR64A, KeyHash.MD5);
            case CUSTOM -> List.of();
        };
    }

    /** twemproxy's distributions, or Jedis's forms of label. */
    public List<String> variants() {
        return switch (this) {
            case TWEMPROXY -> List.of(Scheme.KETAMA, Scheme.MODULA);
            case JEDIS -> List.of(Scheme.JEDIS_3, Scheme.JEDIS_2);
            default -> List.of();
        };
    }

    /** Whether a node's place in the list matters. */
    public boolean isOrdered() {
        return this == MODULO || this == JEDIS || this == CUSTOM;
    }

    /** Whether each node has ranges of ids or slots. */
    public boolean hasSpans() {
        return this == RANGE || this == SLOTS;
    }

    /** Whether it is another tool's, whose nodes have labels and whose hash tag is a setting. */
    public boolean isLabelled() {
        return this == TWEMPROXY || this == JEDIS;
    }
}
