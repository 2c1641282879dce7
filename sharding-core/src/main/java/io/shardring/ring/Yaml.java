package io.shardring.ring;

import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.placement.Scheme;
import io.shardring.settings.Address;
import io.shardring.settings.Seating;
import io.shardring.settings.ShardringSettings;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The settings that match a layout, for the user to commit. They hold no credentials. */
public final class Yaml {
    private Yaml() {}

    public static String of(RingRecord record) {
        return of(record.revision(), record.intended(), record.addresses());
    }

    /** For a new ring, with more settings below {@code sharding.redis}, whose values are written as they are. */
    public static String of(ShardringSettings settings, Map<String, String> more) {
        return write(settings.revision(), settings.layout(), urls(RingRecord.addresses(settings.nodes())), more);
    }

    public static String of(int revision, Layout layout, Map<String, Address> addresses) {
        return write(revision, layout, urls(addresses), Map.of());
    }

    /** With a gap for each address, for the user to fill in. */
    static String withoutAddresses(RingRecord record) {
        return write(record.revision(), record.intended(), name -> "<address>", Map.of());
    }

    private static UnaryOperator<String> urls(Map<String, Address> addresses) {
        return name -> requireNonNull(addresses.get(name)).url();
    }

    private static String write(int revision, Layout layout, UnaryOperator<String> address, Map<String, String> more) {
        StringBuilder yaml = new StringBuilder("sharding:\n  redis:\n    revision: " + revision + "\n");
        more.forEach((setting, value) -> line(yaml, "    ", setting, value));
        Map<String, String> placement = layout.scheme().settings();
        if (layout.isRing()) {
            placement
                    .entrySet()
                    .removeAll(
                            Scheme.ring(Scheme.DEFAULT_VIRTUAL_NODES).settings().entrySet());
        }
        yaml.append(placement.isEmpty() ? "" : "    placement:\n");
        placement.forEach((setting, value) -> line(
                yaml, "      ", setting, setting.equals("hash-tag") || setting.equals("name") ? quoted(value) : value));
        yaml.append("    nodes:\n");
        layout.members().forEach(member -> node(yaml, layout.scheme(), member, address.apply(member.name())));
        return yaml.toString();
    }

    private static void node(StringBuilder yaml, Scheme scheme, Layout.Member member, String url) {
        String indent = "        ";
        line(yaml, "      - ", "name", quoted(member.name()));
        line(yaml, indent, "url", quoted(url));
        if (member.weight() != 1) {
            line(yaml, indent, "weight", member.weight());
        }
        String label = Seating.statedLabel(scheme, member);
        if (label != null) {
            line(yaml, indent, "label", quoted(label));
        }
        if (scheme.type().hasSpans()) {
            line(yaml, indent, scheme.type().text(), quoted(member.spans().toString()));
        }
    }

    private static void line(StringBuilder yaml, String indent, String setting, Object value) {
        yaml.append(indent).append(setting).append(": ").append(value).append('\n');
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
