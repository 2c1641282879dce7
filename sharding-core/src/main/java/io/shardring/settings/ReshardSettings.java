package io.shardring.settings;

/**
 * How keys are moved.
 *
 * @param keysPerSecond a cap on the background move; 0 for none
 * @param keySizeLimit preflight objects to a moving key that takes more bytes of memory
 * @param settleTags moves all keys of a hash tag before a script runs on it, for scripts that do not declare their keys
 * @param overrides for the reshard that a raised revision starts
 */
public record ReshardSettings(int keysPerSecond, long keySizeLimit, boolean settleTags, ReshardOverrides overrides) {
    public static final ReshardSettings DEFAULTS = new ReshardSettings(0, 64L << 20, false, ReshardOverrides.NONE);

    public ReshardSettings {
        Checks.atLeast("reshard.keys-per-second", keysPerSecond, 0);
        Checks.atLeast("reshard.key-size-limit", keySizeLimit, 1);
    }

    public ReshardSettings withKeysPerSecond(int value) {
        return new ReshardSettings(value, keySizeLimit, settleTags, overrides);
    }

    public ReshardSettings withKeySizeLimit(long bytes) {
        return new ReshardSettings(keysPerSecond, bytes, settleTags, overrides);
    }

    public ReshardSettings withSettleTags(boolean value) {
        return new ReshardSettings(keysPerSecond, keySizeLimit, value, overrides);
    }

    public ReshardSettings withOverrides(ReshardOverrides value) {
        return new ReshardSettings(keysPerSecond, keySizeLimit, settleTags, value);
    }
}
