package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.session.data.redis.RedisSessionRepository;

/** Spring's cache and Spring Session, on a contender's connection factory. */
final class FrameworkLoads {
    private static final int THREADS = 16;
    private static final int USERS = 1_000;
    private static final String ATTRIBUTE = "user";

    private FrameworkLoads() {}

    static Load cacheable(TemplateStore store) {
        // By default a write is not awaited, and so would not be measured.
        RedisCacheWriter writer = RedisCacheWriter.create(
                store.redis().getRequiredConnectionFactory(), settings -> settings.immediateWrites());
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.registerBean(
                CacheManager.class, () -> RedisCacheManager.builder(writer).build());
        context.register(Users.class);
        context.refresh();
        Users users = context.getBean(Users.class);
        IntStream.range(0, USERS).forEach(users::save);
        return new ThreadLoad(THREADS, 1, thread -> {
            int id = ThreadLocalRandom.current().nextInt(USERS);
            if (KeyLoads.isWrite()) {
                users.save(id);
            } else {
                check(profile(id), users.find(id));
            }
        });
    }

    static Load sessions(TemplateStore store) {
        RedisTemplate<String, Object> redis = new RedisTemplate<>();
        redis.setConnectionFactory(store.redis().getRequiredConnectionFactory());
        redis.setKeySerializer(RedisSerializer.string());
        redis.setHashKeySerializer(RedisSerializer.string());
        redis.afterPropertiesSet();
        SessionRepository<?> sessions = new RedisSessionRepository(redis);
        return new ThreadLoad(THREADS, 1, thread -> createReadAndTouch(sessions));
    }

    private static <S extends Session> void createReadAndTouch(SessionRepository<S> sessions) {
        S created = sessions.createSession();
        String value = Dataset.padded(created.getId(), Dataset.VALUE_BYTES);
        created.setAttribute(ATTRIBUTE, value);
        sessions.save(created);
        S found = requireNonNull(sessions.findById(created.getId()), "A session was lost.");
        check(value, found.getAttribute(ATTRIBUTE));
        found.setLastAccessedTime(Instant.now());
        sessions.save(found);
    }

    private static String profile(int id) {
        return Dataset.padded("user:" + id, Dataset.VALUE_BYTES);
    }

    @EnableCaching
    static class Users {
        @Cacheable("users")
        public String find(int id) {
            throw new IllegalStateException("The cache has lost user " + id + ".");
        }

        @CachePut("users")
        public String save(int id) {
            return profile(id);
        }
    }
}
