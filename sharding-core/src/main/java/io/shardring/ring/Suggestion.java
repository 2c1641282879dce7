package io.shardring.ring;

import io.shardring.fit.Fit;
import org.jspecify.annotations.Nullable;

/**
 * A known placement that fits the keys on the nodes, as a user is told of it.
 *
 * @param placement as in {@code twemproxy (hash md5, distribution ketama)}
 * @param share the part of the sampled keys that it would find, from 0 to 1
 * @param note what to check before relying on it, or null
 * @param yaml the settings that select it, without credentials
 */
public record Suggestion(
        String placement, double share, @Nullable String note, String yaml) {
    public static Suggestion of(Fit fit, int revision) {
        return new Suggestion(
                fit.layout().scheme().toString(),
                fit.share(),
                fit.note().isEmpty() ? null : fit.note(),
                Yaml.of(revision, fit.layout(), fit.addresses()));
    }

    /** In whole sentences. The share is rounded down, so that 100% means all. */
    public String describe() {
        return "The placement " + placement + " fits " + (int) (100 * share) + "% of the sampled keys."
                + (note == null ? "" : " " + note);
    }
}
