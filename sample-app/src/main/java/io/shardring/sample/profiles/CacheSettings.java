package io.shardring.sample.profiles;

import org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;

@Configuration(proxyBeanMethods = false)
@EnableCaching
class CacheSettings {
    /** By default Spring Data Redis writes to a cache in the background, and drops the errors. */
    @Bean
    RedisCacheManagerBuilderCustomizer immediateWrites(RedisConnectionFactory factory) {
        return builder -> builder.cacheWriter(RedisCacheWriter.create(factory, writer -> writer.immediateWrites()));
    }
}
