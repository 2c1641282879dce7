package io.shardring.sample.profiles;

import java.util.Map;

/** What is known about one user. In Redis it is a hash with a field for each part. */
record Profile(String name, String email, String city) {

    static Profile fromHash(Map<String, String> hash) {
        return new Profile(
                hash.getOrDefault("name", ""), hash.getOrDefault("email", ""), hash.getOrDefault("city", ""));
    }

    /** Has every field, even an empty one, so that a single command replaces a profile. */
    Map<String, String> toHash() {
        return Map.of("name", name, "email", email, "city", city);
    }
}
