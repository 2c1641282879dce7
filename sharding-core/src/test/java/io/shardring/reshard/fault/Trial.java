package io.shardring.reshard.fault;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.async.RedisAsyncCommands;
import io.shardring.Shardring;
import io.shardring.ring.Phase;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;

/** One run of the fault test: processes under load, and the operator who reshards the nodes through them. */
final class Trial implements AutoCloseable {
    private static final String FIRST_LAYOUT = "abc";
    private static final int LOOKS_IN_FLIGHT = 500;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Nodes nodes;
    private final Clock clock = Clock.start();
    private final Fleet fleet;
    private final Random random;
    private volatile CompletableFuture<String> request = CompletableFuture.completedFuture("");

    /** The directory gets the journals and logs, and comes first on the processes' class path. */
    Trial(Nodes nodes, Path directory, long seed) {
        this.nodes = nodes;
        fleet = new Fleet(nodes.settings(FIRST_LAYOUT), directory, clock, seed);
        random = new Random(seed);
    }

    void start() {
        Programs.assumeAvailable(nodes.server("a").majorVersion() >= 7, "Exact deadlines need PEXPIRETIME, of Redis 7");
        fleet.fill();
        awaitCalls();
    }

    /** Waits until every process that serves has had the answer to a new write. */
    void awaitCalls() {
        long since = clock.now();
        patiently()
                .pollInterval(Duration.ofMillis(200))
                .until(() -> fleet.calls()
                                .filter(call -> call.start() > since
                                        && call.isAnswered()
                                        && call.verb().writes())
                                .map(call -> call.id() / Application.IDS_PER_PROCESS)
                                .distinct()
                                .count()
                        == Fleet.SIZE);
    }

    Clock clock() {
        return clock;
    }

    Fleet fleet() {
        return fleet;
    }

    /** Asks one process after another until a move to the layout has begun. */
    void begin(String layout) {
        int before = nodes.recorded().revision();
        List<String> answers = new ArrayList<>();
        patiently().untilAsserted(() -> {
            boolean answered = request.isDone();
            int revision = nodes.recorded().revision();
            if (answered && revision == before) {
                answers.add(request.join());
                request = fleet.any(random).reshard(nodes.settings(layout));
            }
            assertThat(revision)
                    .as("the revision, after the answers %s", answers)
                    .isGreaterThan(before);
        });
    }

    /** Begins the move, again if it is cancelled, until keys are moving or have moved. */
    void passFence(String layout) {
        Recorded recorded;
        do {
            begin(layout);
            recorded = patiently().until(nodes::recorded, now -> now.phase() != Phase.PREPARE);
        } while (!recorded.layout().equals(layout));
    }

    /** Asks once. It is refused if the move is over by then. */
    void reverse() {
        assertThat(fleet.any(random).reverse()).succeedsWithin(PATIENCE);
    }

    /** Waits until the ring is stable. The move may have been cancelled. */
    Recorded finish() {
        assertThat(request).succeedsWithin(PATIENCE);
        return patiently().until(nodes::recorded, Recorded::isStable);
    }

    static ConditionFactory patiently() {
        return eventually().pollInterval(Duration.ofMillis(20)).atMost(PATIENCE);
    }

    /** Ends the processes, and gives all their calls, with a last look at every key from a new instance. */
    List<Operation> history() {
        fleet.close();
        List<Operation> history = new ArrayList<>(fleet.calls().toList());
        ShardringSettings.Builder settings =
                ShardringSettings.builder().virtualNodes(Nodes.VIRTUAL_NODES).timeout(PATIENCE);
        nodes.settings(FIRST_LAYOUT).forEach(settings::node);
        try (Shardring ring = Shardring.create(settings.build())) {
            RedisAsyncCommands<String, String> redis = ring.connect().async();
            List<CompletableFuture<Operation>> looks = new ArrayList<>();
            for (String key : history.stream().map(Operation::key).distinct().toList()) {
                for (Verb verb : List.of(Verb.GET, Verb.PEXPIRETIME)) {
                    long id = -1 - looks.size();
                    Operation look = new Operation(id, id, key, verb, Entry.ABSENT, clock.now(), 0, Operation.UNKNOWN);
                    looks.add(Load.send(redis, clock, look));
                    looks.get(Math.max(0, looks.size() - LOOKS_IN_FLIGHT)).join();
                }
            }
            List<Operation> seen = looks.stream().map(CompletableFuture::join).toList();
            assertThat(seen).allMatch(Operation::isAnswered);
            history.addAll(seen);
        }
        return history;
    }

    @Override
    public void close() {
        fleet.close();
    }
}
