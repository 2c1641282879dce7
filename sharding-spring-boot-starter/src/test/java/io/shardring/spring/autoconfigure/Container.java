package io.shardring.spring.autoconfigure;

import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;

/** The kind of bean that Testcontainers and Docker Compose register for a Redis container. */
record Container(int port, String password) implements DataRedisConnectionDetails {

    @Override
    public Standalone getStandalone() {
        return Standalone.of("127.0.0.1", port);
    }

    @Override
    public String getPassword() {
        return password;
    }
}
