package io.shardring.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.settings.Address;
import io.shardring.settings.InvalidSettingsException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A record as one line of text. This is a storage format, and equal records give equal text. */
final class RecordFormat {
    private static final String VERSION = "1";
    private static final String PLACEMENT = "ring,xxh3,";

    private RecordFormat() {}

    static String write(RingRecord record) {
        return String.join(
                        " ",
                        "format=" + VERSION,
                        "ring=" + record.ring(),
                        "epoch=" + record.epoch(),
                        "phase=" + record.phase(),
                        "revision=" + record.revision(),
                        "from-revision=" + record.fromRevision(),
                        "from=" + write(record.from()),
                        "to=" + write(record.to()),
                        "addresses="
                                + list(
                                        record.addresses().entrySet(),
                                        entry -> escape(entry.getKey()) + ":"
                                                + escape(entry.getValue().url())),
                        "lost=" + list(record.lost(), RecordFormat::escape),
                        "flags=" + list(record.flags(), RingRecord.Flag::name))
                + (record.ejected().isEmpty() ? "" : " ejected=" + write(record.ejected()));
    }

    private static String write(Layout layout) {
        return PLACEMENT + layout.virtualNodes() + "," + write(layout.members());
    }

    private static String write(List<Layout.Member> members) {
        return list(members, member -> escape(member.name()) + ":" + member.weight());
    }

    private static <T> String list(Collection<T> items, Function<T, String> text) {
        return items.stream().map(text).sorted().collect(Collectors.joining(","));
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    /** Throws if the text is of a later version, or damaged. */
    static RingRecord read(String text) {
        if (!text.startsWith("format=" + VERSION + " ")) {
            throw unreadable(
                    "is not in format " + VERSION, "Use the version of Shardring that wrote it, or a later one.");
        }
        try {
            Map<String, String> fields = pairs(Stream.of(text.split(" ")), "=");
            Function<String, String> field = name -> requireNonNull(fields.get(name));
            Map<String, Address> addresses = new HashMap<>();
            pairs(items(field.apply("addresses")), ":")
                    .forEach((name, url) -> addresses.put(unescape(name), Address.of(unescape(url))));
            return new RingRecord(
                    field.apply("ring"),
                    Long.parseLong(field.apply("epoch")),
                    Phase.valueOf(field.apply("phase")),
                    Integer.parseInt(field.apply("revision")),
                    Integer.parseInt(field.apply("from-revision")),
                    layout(field.apply("from")),
                    layout(field.apply("to")),
                    Map.copyOf(addresses),
                    items(field.apply("lost")).map(RecordFormat::unescape).collect(Collectors.toUnmodifiableSet()),
                    members(items(fields.getOrDefault("ejected", ""))),
                    items(field.apply("flags")).map(RingRecord.Flag::valueOf).collect(Collectors.toUnmodifiableSet()));
        } catch (RuntimeException e) {
            throw unreadable(
                    "is damaged, or uses something that this version lacks",
                    "Upgrade Shardring, or delete the key on that node so that it is repaired from the others.");
        }
    }

    private static Layout layout(String text) {
        if (!text.startsWith(PLACEMENT)) {
            throw new IllegalArgumentException(text);
        }
        List<String> items = items(text.substring(PLACEMENT.length())).toList();
        return new Layout(Integer.parseInt(items.get(0)), members(items.stream().skip(1)));
    }

    private static List<Layout.Member> members(Stream<String> items) {
        return pairs(items, ":").entrySet().stream()
                .map(member -> new Layout.Member(unescape(member.getKey()), Integer.parseInt(member.getValue())))
                .toList();
    }

    private static Stream<String> items(String list) {
        return Stream.of(list.split(",")).filter(item -> !item.isEmpty());
    }

    private static Map<String, String> pairs(Stream<String> items, String separator) {
        return items.map(item -> item.split(separator, 2)).collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text, UTF_8);
    }

    private static InvalidSettingsException unreadable(String problem, String cure) {
        return new InvalidSettingsException(
                "nodes", "A node's ring record, " + OwnKeys.RECORD.quoted() + ", " + problem + ".", cure);
    }
}
