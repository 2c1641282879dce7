package io.shardring.settings;

import java.time.Duration;

/** Checks of single values, and of settings that must fit each other. */
final class Checks {
    private static final Duration MAX_TIMEOUT = Duration.ofDays(1);

    private Checks() {}

    static long atLeast(String property, long value, int min) {
        if (value < min) {
            throw new InvalidSettingsException(property, "The value is " + value + ".", "Use " + min + " or more.");
        }
        return value;
    }

    static void between(String property, long value, int min, long max) {
        if (value < min || value > max) {
            throw new InvalidSettingsException(
                    property, "The value is " + value + ".", "Use " + min + " to " + max + ".");
        }
    }

    static Duration positive(String property, Duration value) {
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(MAX_TIMEOUT) > 0) {
            throw new InvalidSettingsException(property, "The value is " + value + ".", "Use a time from 1ms to 24h.");
        }
        return value;
    }

    static void together(ShardringSettings settings) {
        if (settings.ejectAfter() != null && !settings.layout().isRing()) {
            throw new InvalidSettingsException(
                    "eject-after",
                    "Only the ring placement can lose a node without moving the other nodes' keys.",
                    "Remove the setting until a reshard has moved the keys to the ring placement.");
        }
        if (settings.crossTag() == CrossTag.WARN && settings.nodes().size() > 1) {
            throw new InvalidSettingsException(
                    "cross-tag",
                    "The value \"warn\" needs a ring of one node, but "
                            + settings.nodes().size() + " are listed.",
                    "Give a common hash tag to the keys that it reported, then remove the setting.");
        }
        String clientName = settings.clientName();
        if (clientName != null && !clientName.matches("[!-~]+")) {
            throw new InvalidSettingsException(
                    "client-name", "Redis does not accept this name.", "Use printable ASCII with no spaces.");
        }
    }
}
