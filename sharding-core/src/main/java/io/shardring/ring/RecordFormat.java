package io.shardring.ring;

import static io.shardring.ring.LayoutFormat.escape;
import static io.shardring.ring.LayoutFormat.items;
import static io.shardring.ring.LayoutFormat.unescape;
import static java.util.Objects.requireNonNull;

import io.shardring.placement.CustomPlacement;
import io.shardring.settings.Address;
import io.shardring.settings.InvalidSettingsException;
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
                        "from=" + LayoutFormat.write(record.from()),
                        "to=" + LayoutFormat.write(record.to()),
                        "addresses="
                                + list(
                                        record.addresses().entrySet(),
                                        entry -> escape(entry.getKey()) + ":"
                                                + escape(entry.getValue().url())),
                        "lost=" + list(record.lost(), LayoutFormat::escape),
                        "flags=" + list(record.flags(), RingRecord.Flag::name))
                + (record.ejected().isEmpty() ? "" : " ejected=" + LayoutFormat.write(record.ejected()));
    }

    private static <T> String list(Collection<T> items, Function<T, String> text) {
        return items.stream().map(text).sorted().collect(Collectors.joining(","));
    }

    /** Throws if the text is of a later version, or damaged. */
    static RingRecord read(String text, List<CustomPlacement> customs) {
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
                    LayoutFormat.read(field.apply("from"), customs),
                    LayoutFormat.read(field.apply("to"), customs),
                    Map.copyOf(addresses),
                    items(field.apply("lost")).map(LayoutFormat::unescape).collect(Collectors.toUnmodifiableSet()),
                    LayoutFormat.members(fields.getOrDefault("ejected", "")),
                    items(field.apply("flags")).map(RingRecord.Flag::valueOf).collect(Collectors.toUnmodifiableSet()));
        } catch (LayoutFormat.UnknownCustom e) {
            throw unreadable(
                    "uses the custom placement \"" + e.getMessage() + "\", which this instance does not have",
                    "Keep that CustomPlacement bean until a reshard has moved the keys to another placement.");
        } catch (RuntimeException e) {
            throw unreadable(
                    "is damaged, or uses something that this version lacks",
                    "Upgrade Shardring, or delete the key on that node so that it is repaired from the others.");
        }
    }

    private static Map<String, String> pairs(Stream<String> items, String separator) {
        return items.map(item -> item.split(separator, 2)).collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private static InvalidSettingsException unreadable(String problem, String cure) {
        return new InvalidSettingsException(
                "nodes", "A node's ring record, " + OwnKeys.RECORD.quoted() + ", " + problem + ".", cure);
    }
}
