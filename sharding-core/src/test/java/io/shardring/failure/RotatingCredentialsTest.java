package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.awaitFailingAtOnce;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.connections;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.settings.LettuceSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Node {@code a} has the ring's fixed password, and {@code b} has a provider. */
@Tag("servers")
class RotatingCredentialsTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(2, "--requirepass", "fixed");
    private final RedisServer rotating = servers.get("b");

    private RedisCredentials newUser(String name) {
        String password = "hunter2-" + name;
        rotating.direct()
                .aclSetuser(
                        name,
                        AclSetuserArgs.Builder.on()
                                .addPassword(password)
                                .allKeys()
                                .allChannels()
                                .allCommands());
        return RedisCredentials.just(name, password);
    }

    private Shardring ring(RedisCredentialsProvider provider) {
        return rig.serving(servers.settings()
                .password("fixed")
                .lettuce(LettuceSettings.DEFAULTS.withCredentials(node -> node.equals("b") ? provider : null)));
    }

    @Test
    void aProviderIsAskedAtEveryLogin() {
        AtomicReference<RedisCredentials> current = new AtomicReference<>(newUser("first"));
        Shardring ring = ring(RedisCredentialsProvider.from(current::get));
        String key = keyOn(ring, "b");

        rotating.direct().aclDeluser("first");
        awaitFailingAtOnce(ring, key);
        assertDidNotRun("b", () -> ring.connect().sync().get(key))
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("hunter2");
        current.set(newUser("second"));
        awaitServing(ring);

        assertThat(connections(rotating)).singleElement().asString().contains("user=second");
    }

    @Test
    void aProviderThatFailsCostsOnlyItsNodeUntilItRecovers() {
        AtomicReference<Mono<RedisCredentials>> answer = new AtomicReference<>(Mono.just(newUser("first")));
        Shardring ring = ring(answer::get);
        String key = keyOn(ring, "b");

        answer.set(Mono.error(new IllegalStateException("the vault is sealed")));
        rotating.direct().aclDeluser("first");
        awaitFailingAtOnce(ring, key);

        assertDidNotRun("b", () -> ring.connect().sync().get(key)).hasMessageContaining("the vault is sealed");
        assertThat(ring.connect().sync().incr(keyOn(ring, "a"))).isEqualTo(1);
        answer.set(Mono.just(newUser("second")));
        awaitServing(ring);
    }

    @Test
    void aStreamingProviderRenewsOpenConnectionsWithNoFailedCall() {
        Sinks.Many<RedisCredentials> stream = Sinks.many().replay().latest();
        stream.tryEmitNext(newUser("first"));
        Shardring ring = ring(new Streaming(stream.asFlux()));
        ring.connectPubSub(StringCodec.UTF8).sync().subscribe("news");
        ring.connect().sync().blpop(0.01, keyOn(ring, "b"));
        Incrementer caller = rig.own(new Incrementer(ring, keyOn(ring, "b")));
        String logins = rotating.info("total_connections_received");

        stream.tryEmitNext(newUser("second"));
        patiently().until(() -> connections(rotating).stream().allMatch(client -> client.contains("user=second")));
        rotating.direct().aclDeluser("first");
        caller.awaitProgress();
        caller.close();

        assertThat(caller.failures()).isEmpty();
        assertThat(connections(rotating)).hasSize(3);
        assertThat(rotating.info("total_connections_received")).isEqualTo(logins);
        ring.close();
        assertThat(stream.currentSubscriberCount()).isZero();
    }

    private record Streaming(Flux<RedisCredentials> credentials) implements RedisCredentialsProvider {
        @Override
        public Mono<RedisCredentials> resolveCredentials() {
            return credentials.next();
        }

        @Override
        public boolean supportsStreaming() {
            return true;
        }
    }
}
