package io.shardring.spring.testing;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A plain Redis beside the ring, declared as the manual says, on the port in {@code plain.port}. */
public class SecondRedis {

    @Bean(defaultCandidate = false)
    LettuceConnectionFactory plainFactory(@Value("${plain.port}") int port) {
        return new LettuceConnectionFactory("127.0.0.1", port);
    }

    @Bean(defaultCandidate = false)
    StringRedisTemplate plainTemplate(@Qualifier("plainFactory") RedisConnectionFactory factory) {
        return new StringRedisTemplate(factory);
    }
}
