package io.shardring.spring.actuate;

import static java.util.Objects.requireNonNullElse;

import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.json.JsonParseException;
import org.springframework.boot.json.JsonParserFactory;

/** Reads what a plan, a reshard or a throttle asks for. Bad input gives an {@link InvalidSettingsException}. */
final class ReshardRequests {
    /** An IPv6 address starts with a bracket too. */
    private static final Pattern JSON_LIST = Pattern.compile("\\s*\\[\\s*[{\"]");

    private ReshardRequests() {}

    static ReshardRequest fromBody(@Nullable String body) {
        return read(parse("body", requireNonNullElse(body, "{}")));
    }

    static int keysPerSecond(@Nullable String body) {
        Integer limit = Fields.of(
                        "", parse("body", requireNonNullElse(body, "{}"), "{\"keysPerSecond\": 1000}"), "keysPerSecond")
                .number("keysPerSecond");
        if (limit == null) {
            throw new InvalidSettingsException(
                    "keysPerSecond", "No limit is given.", "Send {\"keysPerSecond\": 1000}, or 0 for no cap.");
        }
        return limit;
    }

    /** Takes the body's fields as text. To name or weight nodes, {@code nodes} may be a JSON list; {@code placement} is a type or a JSON object. */
    static ReshardRequest fromQuery(Map<String, @Nullable String> query, @Nullable String virtualNodes) {
        Map<String, @Nullable Object> fields = new HashMap<>(query);
        String nodes = query.get("nodes");
        if (nodes != null && JSON_LIST.matcher(nodes).lookingAt()) {
            fields.put("nodes", parse("nodes", "{\"list\": " + nodes + "}").get("list"));
        }
        String placement = query.get("placement");
        Map<String, Object> scheme = new HashMap<>();
        if (placement != null) {
            scheme.putAll(
                    placement.strip().startsWith("{")
                            ? parse("placement", placement.strip())
                            : Map.of("type", placement));
        }
        if (virtualNodes != null) {
            scheme.put("virtualNodes", virtualNodes);
        }
        fields.put("placement", scheme);
        return read(fields);
    }

    private static Map<String, Object> parse(String what, String json) {
        return parse(what, json, "{\"nodes\": [\"host:port\", {\"name\": \"b\", \"url\": \"host:port\"}]}");
    }

    private static Map<String, Object> parse(String what, String json, String example) {
        try {
            return JsonParserFactory.getJsonParser().parseMap(json);
        } catch (JsonParseException e) {
            // The parser's own message quotes the text.
            throw new InvalidSettingsException(
                    what, "It is not well-formed JSON of the expected shape.", "A request looks like " + example + ".");
        }
    }

    private static ReshardRequest read(Object object) {
        Fields request = Fields.of("", object, "nodes", "revision", "placement", "force", "offline", "lost");
        List<?> nodes = request.list("nodes");
        if (nodes.isEmpty()) {
            throw new InvalidSettingsException(
                    "nodes", "No node is given.", "List all nodes of the new layout, as in host:port,host:port.");
        }
        return new ReshardRequest(
                IntStream.range(0, nodes.size())
                        .mapToObj(i -> node("nodes[" + i + "]", nodes.get(i)))
                        .toList(),
                placement(requireNonNullElse(request.values().get("placement"), Map.of())),
                request.number("revision"),
                new ReshardOverrides(
                        request.flag("force"), request.flag("offline"), Set.copyOf(request.texts("lost"))));
    }

    private static NodeSettings node(String path, @Nullable Object item) {
        if (item instanceof String url) {
            return NodeSettings.of(url);
        }
        Fields node = Fields.of(path, item, "name", "url", "weight", "range", "slots", "label");
        return new NodeSettings(
                        node.text("url"), node.text("name"), requireNonNullElse(node.number("weight"), 1), null, null)
                .withRange(node.spans("range"))
                .withSlots(node.spans("slots"))
                .withLabel(node.text("label"));
    }

    /** Accepts the spelling of the settings, and that of the endpoint's own answers. */
    private static PlacementSettings placement(Object object) {
        Fields placement = Fields.of(
                "placement",
                object,
                "type",
                "hash",
                "virtual-nodes",
                "virtualNodes",
                "distribution",
                "labels",
                "hash-tag",
                "hashTag",
                "name");
        return new PlacementSettings(
                placement.text("type"),
                placement.text("hash"),
                placement.number(placement.either("virtual-nodes", "virtualNodes")),
                placement.text("distribution"),
                placement.text("labels"),
                placement.text(placement.either("hash-tag", "hashTag")),
                placement.text("name"));
    }
}
