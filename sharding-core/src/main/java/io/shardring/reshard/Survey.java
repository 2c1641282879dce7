package io.shardring.reshard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.placement.Placement;
import io.shardring.resp.Bytes;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Reply;
import io.shardring.ring.Phase;
import io.shardring.ring.Ring;
import io.shardring.ring.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Reads every key's name, and each moving key's size. Its memory does not grow with the keys. */
final class Survey {

    private static final int PAGE = 1000;
    private static final long BIG = 1 << 20;
    private static final int MAX_BIG_KEYS = 20;

    /** About the pace at which Redis dumps or restores a collection. */
    private static final long BYTES_PER_MILLI = 150_000;

    private final Ring ring;
    private final Target target;
    private final Placement placement;
    private final List<String> names;
    private final Map<List<String>, ReshardPlan.Move> moves = new HashMap<>();
    private final List<ReshardPlan.BigKey> bigKeys = new ArrayList<>();
    private final Map<String, Long> strays = new TreeMap<>();
    private final Map<String, Long> straysInTheWay = new TreeMap<>();
    private long keys;
    private long placeless;
    private String placelessExample = "";

    Survey(Ring ring, Target target) {
        this.ring = ring;
        this.target = target;
        placement = target.record().to().placement();
        names = target.record().to().names();
    }

    long keys() {
        return keys;
    }

    List<ReshardPlan.Move> moves() {
        return moves.values().stream()
                .sorted(Comparator.comparing(ReshardPlan.Move::from).thenComparing(ReshardPlan.Move::to))
                .toList();
    }

    List<ReshardPlan.BigKey> bigKeys() {
        return List.copyOf(bigKeys);
    }

    void scan(List<Node> nodes, Findings findings) {
        if (target.record().phase() == Phase.STABLE) {
            return;
        }
        List<CompletableFuture<Boolean>> walks =
                ring.loop().awaitEach(nodes, node -> Scan.walk(node.line(), "*", PAGE, page -> visit(node, page)));
        for (int i = 0; i < nodes.size(); i++) {
            Throwable failure = Futures.failure(walks.get(i));
            if (failure != null) {
                findings.block(nodes.get(i) + " could not be scanned (" + failure.getMessage() + "). "
                        + (failure instanceof ErrorReply ? Findings.GRANTS : "Try again."));
            }
        }
        strays.forEach(
                (node, count) -> findings.forceable(
                        "Node \"" + node + "\" holds " + count + " keys that it does not own. Another"
                                + " application may share the database, and its keys would be moved too. Remove them, or use force to leave these where they are."));
        straysInTheWay.forEach((node, count) ->
                findings.block("Node \"" + node + "\" holds " + count + " keys that it does not own now"
                        + " and would own afterwards, so they would take the place of the real ones. Remove them."));
        if (placeless > 0) {
            findings.block(placeless + " keys would have no node in the new layout, such as " + placelessExample
                    + ". Remove them, or choose a layout that has a place for them.");
        }
        if (!bigKeys.isEmpty()) {
            ReshardPlan.BigKey largest = bigKeys.get(0);
            String pause = "Moving " + largest.key() + " (" + largest.bytes()
                    + " bytes) will pause each of its two nodes for about " + largest.pauseMillis() + " ms.";
            if (largest.bytes() > ring.settings().reshard().keySizeLimit()) {
                findings.forceable(
                        pause + " It is over reshard.key-size-limit. Split the key, raise the limit, or use force.");
            } else {
                findings.warn(pause);
            }
        }
    }

    private CompletableFuture<Boolean> visit(Node node, List<Bytes> page) {
        List<Bytes> moving = new ArrayList<>();
        keys += page.size();
        for (Bytes key : page) {
            boolean stays = destination(key).equals(node.name());
            if (target.from().owner(key) != node && target.from().refusal(key) != null) {
                // No command can have written it elsewhere, so on its new node it is in nobody's way.
                if (!stays) {
                    strays.merge(node.name(), 1L, Long::sum);
                }
            } else if (target.from().owner(key) != node) {
                (stays ? straysInTheWay : strays).merge(node.name(), 1L, Long::sum);
            } else if (placement.refusal(key) != null && target.from().refusal(key) == null) {
                placeless++;
                placelessExample = "\"" + ring.settings().shown(key) + "\": " + placement.refusal(key);
            } else if (!stays) {
                moving.add(key);
            }
        }
        if (moving.isEmpty()) {
            return completedFuture(true);
        }
        return Scan.sizes(node.line(), moving).thenApply(sizes -> {
            count(node, moving, sizes);
            return true;
        });
    }

    private String destination(Bytes key) {
        return names.get(placement.owner(key));
    }

    private void count(Node node, List<Bytes> moving, List<Reply> sizes) {
        Map<String, long[]> sums = new HashMap<>();
        for (int i = 0; i < moving.size(); i++) {
            long[] keysAndBytes = sums.computeIfAbsent(destination(moving.get(i)), ignored -> new long[2]);
            keysAndBytes[0]++;
            keysAndBytes[1] += sizes.get(i).integer();
            noteIfBig(node, moving.get(i), sizes.get(i).integer());
        }
        sums.forEach((to, page) -> moves.merge(
                List.of(node.name(), to),
                new ReshardPlan.Move(node.name(), to, page[0], page[1]),
                (sum, more) ->
                        new ReshardPlan.Move(sum.from(), to, sum.keys() + more.keys(), sum.bytes() + more.bytes())));
    }

    private void noteIfBig(Node node, Bytes key, long bytes) {
        if (bytes > Math.min(BIG, ring.settings().reshard().keySizeLimit())) {
            bigKeys.add(new ReshardPlan.BigKey(
                    "\"" + ring.settings().shown(key) + "\"", node.name(), bytes, bytes / BYTES_PER_MILLI));
            bigKeys.sort(Comparator.comparingLong(ReshardPlan.BigKey::bytes).reversed());
            bigKeys.subList(Math.min(MAX_BIG_KEYS, bigKeys.size()), bigKeys.size())
                    .clear();
        }
    }
}
