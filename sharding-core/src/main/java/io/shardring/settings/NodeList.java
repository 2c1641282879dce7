package io.shardring.settings;

import static java.util.Objects.requireNonNullElse;

import io.shardring.placement.PlacementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a list of nodes, singly and against each other, and fills in the ring's defaults. */
record NodeList(
        Credentials credentials,
        Credentials sentinelCredentials,
        LettuceSettings lettuce,
        int database,
        boolean tls,
        PlacementType placement) {
    private static final int MAX_NAME_LENGTH = 300;

    /** Skips empty entries, which a trailing comma leaves. */
    List<NodeConfig> check(List<NodeSettings> written) {
        List<NodeConfig> nodes = new ArrayList<>();
        Map<String, NodeConfig> byServer = new HashMap<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < written.size(); i++) {
            if (isEmpty(written.get(i))) {
                continue;
            }
            String property = "nodes[" + i + "]";
            NodeSettings entry = written.get(i);
            // A list in one string has been cut at every comma, also at those between a group's Sentinels.
            while (NodeUrl.isUnfinishedGroup(entry.url())
                    && isBare(entry)
                    && i + 1 < written.size()
                    && isBare(written.get(i + 1))
                    && !String.valueOf(written.get(i + 1).url()).contains("://")) {
                entry = NodeSettings.of(entry.url() + "," + written.get(++i).url());
            }
            NodeConfig node = check(property, entry);
            NodeConfig twin = byServer.putIfAbsent(node.address().identity(), node);
            if (twin != null) {
                throw new InvalidSettingsException(
                        property + ".url",
                        "Nodes \"%s\" and \"%s\" both point to %s."
                                .formatted(
                                        twin.name(), node.name(), node.address().url()),
                        "Give each node its own server, or remove one of them.");
            }
            if (!names.add(node.name())) {
                throw new InvalidSettingsException(
                        property + ".name",
                        "Two nodes are named \"" + node.name() + "\".",
                        "Give each node its own name.");
            }
            nodes.add(node);
        }
        checkSize(nodes);
        return List.copyOf(nodes);
    }

    private static boolean isEmpty(NodeSettings node) {
        return node.url() != null && node.url().isBlank() && isBare(node);
    }

    private static boolean isBare(NodeSettings node) {
        return node.url() != null && node.equals(NodeSettings.of(node.url()));
    }

    private NodeConfig check(String property, NodeSettings node) {
        if (node.url() == null || node.url().isBlank()) {
            throw new InvalidSettingsException(
                    property + ".url",
                    "The node has no address.",
                    "Give it a url. Lists from two sources do not merge, so set the whole list in one place.");
        }
        NodeUrl url = NodeUrl.parse(property + ".url", node.url().strip(), tls);
        if (url.database() != null && url.database() != database) {
            throw new InvalidSettingsException(
                    property + ".url",
                    "The address names database " + url.database() + ", but the ring uses database " + database + ".",
                    "All nodes use one database number. Set it with the database setting.");
        }
        // Jedis counts a shard of weight 0 when it numbers the others.
        if (node.weight() < (placement == PlacementType.JEDIS ? 0 : 1)) {
            throw new InvalidSettingsException(
                    property + ".weight", "The weight is " + node.weight() + ".", "Use a weight of 1 or more.");
        }
        Credentials own = Credentials.of(node.username(), node.password())
                .or(url.credentials())
                .or(credentials);
        String given = plainText(property + ".name", node.name());
        String name = requireNonNullElse(given, url.address().defaultName());
        return new NodeConfig(
                new Seat(
                        name,
                        node.weight(),
                        given == null ? url.asWritten() : null,
                        plainText(property + ".label", node.label()),
                        node.range(),
                        node.slots()),
                url.address(),
                own,
                node.sentinel().or(sentinelCredentials),
                lettuce.credentials().apply(name),
                url.verifyPeer());
    }

    private static @Nullable String plainText(String property, @Nullable String written) {
        String text = written == null || written.isBlank() ? null : written.strip();
        if (text != null
                && (text.length() > MAX_NAME_LENGTH
                        || text.contains("${")
                        || text.chars().anyMatch(Character::isISOControl))) {
            throw new InvalidSettingsException(
                    property,
                    "The name is too long, or has a control character or a placeholder that was not resolved.",
                    "Use plain text of at most " + MAX_NAME_LENGTH + " characters.");
        }
        return text;
    }

    private static void checkSize(List<NodeConfig> nodes) {
        if (nodes.isEmpty() || nodes.size() > ShardringSettings.MAX_NODES) {
            throw new InvalidSettingsException(
                    "nodes", nodes.size() + " nodes are listed.", "List from 1 to 1,024 nodes.");
        }
    }
}
