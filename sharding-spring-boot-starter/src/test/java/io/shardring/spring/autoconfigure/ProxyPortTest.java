package io.shardring.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.ShardringProxy;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Console;
import io.shardring.testing.RedisServers;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.data.redis.core.StringRedisTemplate;

class ProxyPortTest {
    private static final String PROXY = "sharding.redis.proxy.";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(2);

    @Test
    void byDefaultThereIsNoPortAndNoWarning() {
        assertThat(logOfStartWithNoPort(ring())).doesNotContain("stays closed");
        assertThat(logOfStartWithNoPort(ring(PROXY + "port="))).doesNotContain("stays closed");
    }

    @Test
    void settingsThatOpenNoPortAreWarnedOf() {
        assertThat(logOfStartWithNoPort(ring(PROXY + "password=hunter2")))
                .contains("stays closed, because sharding.redis.proxy.port is not set")
                .doesNotContain("hunter2");
        assertThat(logOfStartWithNoPort(Apps.runner(PROXY + "port=0")))
                .contains("stays closed, because sharding.redis.nodes is not set");
    }

    @Test
    void aKubernetesServiceNamedLikeThePortNeitherOpensNorHidesIt() {
        Map<String, Object> links = Map.of(
                "SHARDING_REDIS_PROXY_PORT", "tcp://127.0.0.1:6380",
                "SHARDING_REDIS_PROXY_PORT_6380_TCP", "tcp://127.0.0.1:6380",
                "SHARDING_REDIS_PROXY_PORT_6380_TCP_PORT", "6380",
                "SHARDING_REDIS_PROXY_SERVICE_HOST", "127.0.0.1");
        ApplicationContextRunner pod = ring().withInitializer(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("pod-systemEnvironment", links)));

        assertThat(logOfStartWithNoPort(pod)).doesNotContain("stays closed");
        pod.withPropertyValues(PROXY + "port=${unset:0}")
                .run(app ->
                        assertThat(app.getBean(ShardringProxy.class).getPort()).isPositive());
    }

    @Test
    void aLazyApplicationServesAndStaysAliveExactlyWhileItRuns() throws IOException {
        int port;
        Thread keepAlive;
        try (ConfigurableApplicationContext app = Apps.application(WebApplicationType.NONE, Apps.RedisOnly.class)
                .lazyInitialization(true)
                .properties(SERVERS.properties())
                .properties(PROXY + "port=0")
                .run()) {
            port = port(app);
            keepAlive = keepAlive(port);
            assertThat(keepAlive.isDaemon()).isFalse();
            assertThat(ask(port, "SET lazy value")).isEqualTo("+OK");
            assertThat(app.getBean(StringRedisTemplate.class).opsForValue().get("lazy"))
                    .isEqualTo("value");

            app.stop();
            assertGone(port, keepAlive);
            assertThatIllegalStateException().isThrownBy(() -> port(app));

            app.start();
            port = port(app);
            keepAlive = keepAlive(port);
            assertThat(ask(port, "STRLEN lazy")).isEqualTo(":5");
        }
        assertGone(port, keepAlive);
    }

    @Test
    void thePasswordAndLimitsComeFromVariables() {
        Map<String, Object> variables = Map.of(
                "SHARDING_REDIS_PROXY_PORT", " 0 ",
                "SHARDING_REDIS_PROXY_PASSWORD", "hunter2",
                "SHARDING_REDIS_PROXY_MAX_CONNECTIONS", "1",
                "SHARDING_REDIS_PROXY_REQUEST_LIMIT", "1 kb");
        ring().withInitializer(app -> app.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)))
                .run(app -> {
                    try (Socket only = new Socket(LOOPBACK, port(app))) {
                        assertThat(ask(only, "GET key")).startsWith("-NOAUTH");
                        assertThat(ask(only, "AUTH hunter2")).isEqualTo("+OK");
                        assertThat(ask(port(app), "")).contains("max number of clients");
                        assertThat(ask(only, "*1\r\n$2000")).contains("the limit is 1024 bytes");
                    }
                });
    }

    @Test
    void aBusyPortStopsTheStart() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, LOOPBACK)) {
            ring(PROXY + "port=" + busy.getLocalPort())
                    .run(app -> assertThat(app)
                            .getFailure()
                            .rootCause()
                            .hasMessageContainingAll("proxy.port", "Nothing can listen on"));
        }
    }

    private static ApplicationContextRunner ring(String... properties) {
        return Apps.runner(SERVERS.properties()).withPropertyValues(properties);
    }

    private static String logOfStartWithNoPort(ApplicationContextRunner runner) {
        return Console.during(() -> runner.run(app -> assertThat(app).doesNotHaveBean(ShardringProxy.class)));
    }

    private static int port(ApplicationContext app) {
        return app.getBean(ShardringProxy.class).getPort();
    }

    private static Thread keepAlive(int port) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("shardring-proxy-" + port))
                .findFirst()
                .orElseThrow();
    }

    private static void assertGone(int port, Thread keepAlive) {
        await().until(() -> !keepAlive.isAlive());
        assertThatThrownBy(() -> ask(port, "PING")).isInstanceOf(ConnectException.class);
    }

    private static String ask(int port, String request) throws IOException {
        try (Socket socket = new Socket(LOOPBACK, port)) {
            return ask(socket, request);
        }
    }

    /** Returns the first line of the reply. */
    private static String ask(Socket socket, String request) throws IOException {
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write((request + "\r\n").getBytes(UTF_8));
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
}
