package io.shardring.proxy;

import static io.shardring.testing.TestRing.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.testing.Programs;
import io.shardring.testing.TestRing;
import io.shardring.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

/** Real clients on their defaults. */
class RealClientsTest {
    /** Debian's, which sees Debian's packages. */
    private static final String PYTHON = "/usr/bin/python3";

    @RegisterExtension
    static final TestRing RING = new TestRing();

    @AutoClose
    private final TestPort port = new TestPort(RING);

    @TempDir
    private Path directory;

    private record Ran(int status, String output) {}

    private Ran run(String input, List<String> command) throws IOException {
        Path output = directory.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectInput(
                        Files.writeString(directory.resolve("input"), input).toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.onExit()).succeedsWithin(Duration.ofMinutes(1));
        } finally {
            process.destroyForcibly();
        }
        return new Ran(process.exitValue(), Files.readString(output));
    }

    private String output(String input, List<String> command) throws IOException {
        Ran ran = run(input, command);
        assertThat(ran.status).as(ran.output).isZero();
        return ran.output;
    }

    private String tool(String name, String input, String options) throws IOException {
        List<String> command = new ArrayList<>(List.of(Programs.require(name).toString()));
        command.addAll(List.of(("-p " + port.number() + " " + options).split(" ")));
        return output(input, command);
    }

    @Test
    void redisCliRunsCommandsAndSurvivesAnUnknownOne() throws IOException {
        String typed = "NOSUCH\nMSET a 1 b 2 c 3\nMGET a b c\nHSET h f v\nHGETALL h\n";

        assertThat(tool("redis-cli", typed, "--raw").lines().filter(line -> !line.isEmpty()))
                .satisfies(lines -> assertThat(lines.get(0)).startsWith("ERR unknown command"))
                .endsWith("OK", "1", "2", "3", "1", "f", "v");
        assertThat(tool("redis-cli", "", "-3 --no-raw HGETALL h")).isEqualTo("1# \"f\" => \"v\"\n");
        assertThat(tool("redis-cli", "", "--bigkeys")).contains("Sampled 4 keys");
    }

    @Test
    void redisCliPipesKeysInAndScansThemOut() throws IOException {
        List<String> keys = IntStream.range(0, 5000).mapToObj(i -> "key:" + i).toList();
        String sets = keys.stream().map(key -> Wire.encode("SET", key, "v")).collect(Collectors.joining());

        assertThat(tool("redis-cli", sets, "--pipe")).contains("errors: 0, replies: 5000");
        assertThat(tool("redis-cli", "", "--scan").lines().distinct().sorted())
                .isEqualTo(keys.stream().sorted().toList());
        assertThat(RING.servers().all()).allMatch(node -> !node.keys().isEmpty());
    }

    @Test
    void redisBenchmarkRunsItsDefaultTests() throws IOException {
        assertThat(tool("redis-benchmark", "", "-n 100 -r 1000 --csv"))
                .contains("PING_INLINE", "ZPOPMIN", "LRANGE_600", "MSET")
                .doesNotContainIgnoringCase("error", "warning");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "secret")
    void jedisWorks(String password) {
        port.open(TestPort.DEFAULTS.withPassword(password));
        try (RedisClient jedis = RedisClient.create(url(password));
                Jedis single = new Jedis(url(password))) {
            assertThatThrownBy(() -> single.sendCommand(() -> "NOSUCH".getBytes(UTF_8)))
                    .hasMessageStartingWith("ERR unknown command");
            assertThat(single.mset("a", "1", "b", "2", "c", "3")).isEqualTo("OK");
            assertThat(jedis.mget("a", "no", "c")).containsExactly("1", null, "3");
            try (AbstractPipeline pipeline = jedis.pipelined()) {
                IntStream.range(0, 2000).forEach(i -> pipeline.zincrby("z" + i % 10, 0.5, "m"));
            }
            assertThat(jedis.zscore("z7", "m")).isEqualTo(100);
            try (AbstractTransaction transaction = jedis.multi()) {
                transaction.incr("a");
                transaction.rpush("{a}q", "job");
                assertThat(transaction.exec()).containsExactly(2L, 1L);
            }
            assertThat(jedis.blpop(1, "{a}q")).containsExactly("{a}q", "job");
        }
    }

    private String url(String password) {
        return "redis://" + (password == null ? "" : ":" + password + "@") + "127.0.0.1:" + port.number();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "secret")
    void lettuceWorks(String password) {
        port.open(TestPort.DEFAULTS.withPassword(password));
        try (io.lettuce.core.RedisClient client = io.lettuce.core.RedisClient.create(RedisURI.create(url(password)))) {
            RedisCommands<String, String> redis = client.connect().sync();
            StatefulRedisPubSubConnection<String, String> subscriber = client.connectPubSub();
            Queue<String> heard = new ConcurrentLinkedQueue<>();
            subscriber.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(String channel, String message) {
                    heard.add(message);
                }
            });
            subscriber.sync().subscribe("news");

            assertThat(redis.clientInfo()).contains("resp=3");
            redis.mset(Map.of("a", "1", "b", "2", "c", "3"));
            assertThat(ScanIterator.scan(redis).stream()).containsOnly("a", "b", "c");
            redis.watch("a");
            redis.multi();
            redis.rpush("{a}q", "job");
            assertThat(redis.exec()).containsExactly(1L);
            assertThat(redis.blpop(1, "{a}q")).isEqualTo(KeyValue.just("{a}q", "job"));
            assertThat(redis.<Long>eval("return redis.call('PUBLISH', 'news', 'hi')", ScriptOutputType.INTEGER, "a"))
                    .isOne();
            eventually().until(() -> heard.contains("hi"));
        }
    }

    @Test
    void phpRedisWorks() throws IOException {
        String php = Programs.require("php").toString();
        Programs.assumeAvailable(run("", List.of(php, "--ri", "redis")).status == 0, "php-redis is not installed");
        String script = """
                <?php
                $r = new Redis();
                $r->connect('127.0.0.1', %d);
                $r->mset(['a' => 1, 'b' => 2, 'c' => 3]);
                $keys = [];
                for ($at = null; ($page = $r->scan($at)) !== false; ) $keys = array_merge($keys, $page);
                sort($keys);
                echo json_encode([$keys, $r->rawCommand('NOSUCH'), $r->mget(['a', 'no', 'c']),
                  $r->pipeline()->incr('a')->incr('b')->exec(), $r->multi()->incr('a')->rPush('{a}q', 'job')->exec(),
                  $r->blPop(['{a}q'], 1), $r->eval('return redis.call("GET", KEYS[1])', ['b'], 1), $r->dbSize(),
                  $r->info()['role']]);
                """.formatted(port.number());

        assertThat(output(script, List.of(php)).replace('"', '\''))
                .isEqualTo("[['a','b','c'],false,['1',false,'3'],[2,3],[3,1],['{a}q','job'],'3',3,'master']");
    }

    @Test
    void pythonRedisWorks() throws IOException {
        Programs.assumeAvailable(
                Files.isExecutable(Path.of(PYTHON)) && run("import redis", List.of(PYTHON)).status == 0,
                "python3-redis is not installed");
        String script = """
                import redis
                r = redis.Redis(port=%d)
                r.mset({'a': 1, 'b': 2, 'c': 3})
                assert sorted(r.scan_iter()) == [b'a', b'b', b'c']
                assert r.pipeline(transaction=False).incr('a').incr('b').execute() == [2, 3]
                assert r.pipeline().incr('a').rpush('{a}q', 'job').execute() == [3, 1]
                assert r.blpop('{a}q') == (b'{a}q', b'job')
                with r.lock('lock', timeout=9):
                    assert r.info()['db0']['keys'] == 4
                news = r.pubsub()
                news.subscribe('news')
                assert news.get_message(timeout=20)['type'] == 'subscribe'
                assert r.publish('news', 'hi') == 1 and news.get_message(timeout=20)['data'] == b'hi'
                assert len(r.client_list()) == 2 and r.client_info()['id'] == r.client_id()
                try:
                    r.pipeline().incr('a').incr('b').execute()
                except redis.ResponseError as refusal:
                    print(refusal)
                """.formatted(port.number());

        assertThat(output(script, List.of(PYTHON))).contains("have no hash tag in common");
    }
}
