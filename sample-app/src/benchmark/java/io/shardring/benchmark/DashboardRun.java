package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Times the endpoint on a ring of 100 nodes, one of them frozen, and counts the commands that open pages cause. */
final class DashboardRun {
    private static final int NODES = 100;
    private static final List<Integer> PAGES = List.of(0, 1, 20);
    private static final Pattern UP = Pattern.compile("\"status\":\"UP\"");
    private static final Pattern PROCESSED = Pattern.compile("total_commands_processed:([0-9]+)");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String actuator;
    private final List<RedisCommands<String, String>> liveNodes;

    private DashboardRun(String actuator, List<RedisCommands<String, String>> liveNodes) {
        this.actuator = actuator;
        this.liveNodes = liveNodes;
    }

    /** Returns the report. */
    static String measure(LocalServers servers, Duration watch) {
        List<LocalServer> nodes = IntStream.range(0, NODES)
                .mapToObj(i -> servers.startRedis("node" + i))
                .toList();
        try (RedisClient direct = RedisClient.create();
                ConfigurableApplicationContext application = start(nodes)) {
            DashboardRun run = new DashboardRun(
                    "http://" + LocalServer.HOST + ":"
                            + application.getEnvironment().getProperty("local.server.port") + "/actuator",
                    nodes.stream()
                            .skip(1)
                            .map(node -> direct.connect(RedisURI.create(LocalServer.HOST, node.port()))
                                    .sync())
                            .toList());
            // As in any deployment, the web server has answered a probe before someone opens the page.
            run.get("/health/liveness").join();
            Outage.FROZEN.strike(nodes.get(0));
            double first = run.timeState().join();
            String rows = PAGES.stream().map(pages -> run.row(pages, watch)).collect(Collectors.joining());
            Load.check(NODES - 1, countUp(run.get("/shardring").join()));
            return String.format(Locale.ROOT, """
                    The endpoint with %d nodes, one of them frozen. Its first answer took %,.0f ms.
                    Each page then asked once a second for %s s:

                    | Pages | Median answer, ms | Worst, ms | Commands a second on each node |
                    |--:|--:|--:|--:|
                    """, NODES, first, watch.toMillis() / 1e3) + rows;
        }
    }

    /** As arguments the settings win over the environment. Another name keeps the sample's application.yml out. */
    private static ConfigurableApplicationContext start(List<LocalServer> nodes) {
        return new SpringApplicationBuilder(SpringClients.Application.class)
                .run(
                        "--spring.config.name=benchmark",
                        "--spring.main.banner-mode=off",
                        "--logging.level.root=warn",
                        "--server.address=" + LocalServer.HOST,
                        "--server.port=0",
                        "--management.endpoints.web.exposure.include=health,shardring",
                        "--sharding.redis.nodes="
                                + nodes.stream().map(LocalServer::address).collect(Collectors.joining(",")));
    }

    /** The pages' requests are spread evenly over each second. */
    private String row(int pages, Duration watch) {
        long before = commandsProcessed();
        long start = System.nanoTime();
        List<CompletableFuture<Double>> answers = LongStream.range(0, (pages * watch.toMillis() + 999) / 1000)
                .mapToObj(i -> after(i * 1000 / pages).thenCompose(ignored -> timeState()))
                .toList();
        after(watch.toMillis()).join();
        List<Double> millis =
                answers.stream().map(CompletableFuture::join).sorted().toList();
        double seconds = (System.nanoTime() - start) / 1e9;
        // The first count's own INFO is in the second.
        double commands = (commandsProcessed() - before - liveNodes.size()) / seconds / liveNodes.size();
        return millis.isEmpty()
                ? String.format(Locale.ROOT, "| %d | | | %.1f |\n", pages, commands)
                : String.format(
                        Locale.ROOT,
                        "| %d | %,.0f | %,.0f | %.1f |\n",
                        pages,
                        Report.median(millis, Double::doubleValue),
                        millis.get(millis.size() - 1),
                        commands);
    }

    private static CompletableFuture<Boolean> after(long millis) {
        return new CompletableFuture<Boolean>().completeOnTimeout(true, millis, TimeUnit.MILLISECONDS);
    }

    /** In milliseconds, until the whole answer is there. The frozen node counts as up for its first second. */
    private CompletableFuture<Double> timeState() {
        long start = System.nanoTime();
        return get("/shardring").thenApply(state -> {
            double millis = (System.nanoTime() - start) / 1e6;
            Load.check(NODES - 1, Math.min(NODES - 1, countUp(state)));
            return millis;
        });
    }

    private static int countUp(String state) {
        return (int) UP.matcher(state).results().count();
    }

    private CompletableFuture<String> get(String path) {
        return http.sendAsync(
                        HttpRequest.newBuilder(URI.create(actuator + path)).build(),
                        HttpResponse.BodyHandlers.ofString(UTF_8))
                .thenApply(answer -> {
                    Load.check(200, answer.statusCode());
                    return answer.body();
                });
    }

    private long commandsProcessed() {
        return liveNodes.stream()
                .flatMap(node -> PROCESSED.matcher(node.info("stats")).results())
                .mapToLong(count -> Long.parseLong(count.group(1)))
                .sum();
    }
}
