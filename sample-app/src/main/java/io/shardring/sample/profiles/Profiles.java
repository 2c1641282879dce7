package io.shardring.sample.profiles;

import java.util.Map;
import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Service;

/** Keeps profiles in {@code user:<id>} hashes. The code is the same as for one Redis. */
@Service
class Profiles {
    private static final String SUMMARIES = "summaries";

    private final StringRedisTemplate redis;

    Profiles(StringRedisTemplate redis) {
        this.redis = redis;
    }

    Optional<Profile> find(String id) {
        Map<String, String> hash = redis.<String, String>opsForHash().entries(key(id));
        return hash.isEmpty() ? Optional.empty() : Optional.of(Profile.fromHash(hash));
    }

    @Cacheable(cacheNames = SUMMARIES, unless = "#result == null")
    Optional<Summary> summary(String id) {
        return find(id).map(Summary::of);
    }

    @CacheEvict(cacheNames = SUMMARIES, key = "#id")
    void save(String id, Profile profile) {
        redis.opsForHash().putAll(key(id), profile.toHash());
    }

    /** Saves profiles by id in one pipeline. Their summaries stay until {@link #forgetSummaries}. */
    void saveAll(Map<String, Profile> profiles) {
        redis.executePipelined(new SessionCallback<>() {
            @Override
            @SuppressWarnings("NullAway") // Spring requires a pipeline's callback to return null.
            public <K, V> Object execute(RedisOperations<K, V> session) {
                profiles.forEach((id, profile) -> redis.opsForHash().putAll(key(id), profile.toHash()));
                return null;
            }
        });
    }

    @CacheEvict(cacheNames = SUMMARIES, allEntries = true)
    void forgetSummaries() {}

    /** Returns whether there was such a profile. */
    @CacheEvict(cacheNames = SUMMARIES, key = "#id")
    boolean delete(String id) {
        return redis.delete(key(id));
    }

    private static String key(String id) {
        return "user:" + id;
    }
}
