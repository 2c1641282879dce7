package io.shardring.fit;

import static java.util.Objects.requireNonNullElse;

import io.shardring.placement.KeyHash;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.Seat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the layouts that people use for some nodes, the more usual first. */
final class Candidates {
    private static final List<String> TAGS = List.of("{}", "::", "$$", "[]", "()", "<>", "||", "##");
    private static final List<Integer> VIRTUAL_NODES = List.of(Scheme.DEFAULT_VIRTUAL_NODES, 160, 100);

    private final Sample sample;
    private final Scheme configured;
    private final List<String> tags;

    /** What a tool may have hashed for a node. */
    private enum Naming {
        AS_SET,
        BY_NAME,
        BY_ADDRESS,
        BY_OTHER_LOOPBACK,
        /** As in twemproxy's own examples. */
        NUMBERED
    }

    Candidates(Sample sample, Scheme configured) {
        this.sample = sample;
        this.configured = configured;
        tags = Stream.concat(Stream.of("", configured.hashTag()), TAGS.stream())
                .distinct()
                .filter(tag -> tag.isEmpty() || sample.keys().stream().anyMatch(found -> has(found.key(), tag)))
                .toList();
    }

    private static boolean has(Bytes key, String tag) {
        int open = key.indexOf(tag.charAt(0));
        return open >= 0 && key.slice(open + 1, key.length()).indexOf(tag.charAt(1)) >= 0;
    }

    /** For all the nodes, and for those that hold keys, because people list their new nodes too early. */
    Stream<Candidate> all() {
        return Stream.of(sample.all(), sample.holders())
                .distinct()
                .flatMap(nodes -> schemes().flatMap(scheme -> seatings(scheme, nodes)));
    }

    private Stream<Scheme> schemes() {
        List<Scheme> schemes = new ArrayList<>();
        for (PlacementType type : PlacementType.values()) {
            List<Integer> points = type == PlacementType.RING ? VIRTUAL_NODES : List.of(0);
            for (KeyHash hash : type == PlacementType.RANGE ? List.<KeyHash>of() : type.hashes()) {
                for (String variant : type.variants().isEmpty() ? List.of("") : type.variants()) {
                    tags(type)
                            .forEach(tag -> points.forEach(
                                    count -> schemes.add(new Scheme(type, hash.text(), count, variant, tag, null))));
                }
            }
        }
        schemes.add(configured);
        return schemes.stream().distinct();
    }

    private Stream<String> tags(PlacementType type) {
        return tags.stream()
                .filter(tag -> tag.isEmpty()
                        || type == PlacementType.TWEMPROXY
                        || (type == PlacementType.JEDIS && tag.equals("{}")));
    }

    private Stream<Candidate> seatings(Scheme scheme, List<Integer> nodes) {
        Stream<Naming> namings = switch (scheme.type()) {
            case TWEMPROXY -> Stream.of(Naming.values());
            case JEDIS -> Stream.of(Naming.AS_SET, Naming.BY_NAME, Naming.BY_ADDRESS);
            case RING -> Stream.of(Naming.AS_SET, Naming.BY_ADDRESS, Naming.BY_OTHER_LOOPBACK);
            default -> Stream.of(Naming.AS_SET);
        };
        Stream<List<Seat>> named = namings.flatMap(naming -> Stream.of(true, false)
                .map(weighted -> IntStream.range(0, nodes.size())
                        .mapToObj(i -> seat(scheme, sample.nodes().get(nodes.get(i)), naming, weighted, i))
                        .toList()));
        boolean cluster = scheme.type() == PlacementType.SLOTS && scheme.hash().equals(KeyHash.CLUSTER.text());
        return Stream.concat(cluster ? Stream.of(newCluster(scheme.slots(), nodes)) : Stream.empty(), named)
                .distinct()
                .map(seats -> new Candidate(scheme, seats, nodes));
    }

    /** The slots as {@code redis-cli --cluster create} cuts them: each end is rounded to the nearest slot. */
    private List<Seat> newCluster(int slots, List<Integer> nodes) {
        double each = slots / (double) nodes.size();
        return IntStream.range(0, nodes.size())
                .mapToObj(i -> new Seat(
                        sample.nodes().get(nodes.get(i)).name(),
                        1,
                        null,
                        null,
                        null,
                        Math.round(i * each) + "-" + (Math.round((i + 1) * each) - 1)))
                .toList();
    }

    private Seat seat(Scheme scheme, NodeConfig node, Naming naming, boolean weighted, int index) {
        Seat set = node.seat();
        boolean sameType = scheme.type() == configured.type();
        int weight = weighted ? Math.max(scheme.type() == PlacementType.JEDIS ? 0 : 1, set.weight()) : 1;
        String address = requireNonNullElse(set.unnamed(), node.address().defaultName());
        if (naming == Naming.BY_OTHER_LOOPBACK) {
            address = address.startsWith("localhost:")
                    ? address.replace("localhost:", "127.0.0.1:")
                    : address.replace("127.0.0.1:", "localhost:");
        }
        return switch (naming) {
            case AS_SET -> new Seat(set.name(), weight, set.unnamed(), sameType ? set.label() : null, null, null);
            case BY_NAME -> new Seat(set.name(), weight, null, null, null, null);
            case BY_ADDRESS, BY_OTHER_LOOPBACK ->
                new Seat(scheme.type() == PlacementType.RING ? address : set.name(), weight, address, null, null, null);
            case NUMBERED -> new Seat(set.name(), weight, null, "server" + (index + 1), null, null);
        };
    }
}
