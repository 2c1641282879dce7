package io.shardring.sample.profiles;

import java.io.Serializable;
import java.time.Instant;

/** Stands in for a result that is costly to work out. Its time shows whether it came from the cache. */
record Summary(String text, Instant computedAt) implements Serializable {

    static Summary of(Profile profile) {
        String place = profile.city().isEmpty() ? "" : " from " + profile.city();
        return new Summary(profile.name() + place, Instant.now());
    }
}
