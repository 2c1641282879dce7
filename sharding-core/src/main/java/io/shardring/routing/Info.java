package io.shardring.routing;

import io.shardring.resp.Reply;
import io.shardring.ring.OwnKeys;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Merges the nodes' {@code INFO}. Counts and sizes are added up; any other field is the first node's. */
final class Info {
    private static final Pattern ADDITIVE = Pattern.compile(
            "used_memory(_rss|_peak|_dataset|_overhead|_lua)?|maxmemory|used_cpu_\\w+"
                    + "|(connected|blocked|tracking)_clients|total_(?!system)\\w+|instantaneous_\\w+|(expired|evicted)_keys|keyspace_\\w+"
                    + "|rejected_connections|rdb_changes_since_last_save|keys|expires|subexpiry|calls|usec|count|(rejected|failed)_calls");
    private static final String UNITS = "BKMGTP";

    private Info() {}

    /** Each reply holds a node's text, then its count of the ring's own keys. */
    static String merge(List<Reply> replies, int database) {
        Map<String, Map<String, String>> sections = new LinkedHashMap<>();
        for (Reply reply : replies) {
            Map<String, String> section = new LinkedHashMap<>();
            for (String line : reply.elements().get(0).orThrow().text().split("\r\n", -1)) {
                String[] field = line.split(":", 2);
                if (line.startsWith("#")) {
                    section = sections.computeIfAbsent(line, title -> new LinkedHashMap<>());
                } else if (field.length == 2) {
                    section.merge(field[0], field[1], (total, value) -> add(field[0], total, value));
                }
            }
        }
        long ownKeys = replies.stream()
                .mapToLong(reply -> OwnKeys.ownKeys(reply.elements().get(1)))
                .sum();
        sections.getOrDefault("# Keyspace", new HashMap<>()).computeIfPresent("db" + database, (name, counts) -> {
            String users = add(name, counts, "keys=" + -ownKeys);
            return users.startsWith("keys=0,") ? null : users;
        });
        return sections.entrySet().stream()
                .map(section -> section.getKey() + "\r\n" + text(section.getValue()))
                .collect(Collectors.joining("\r\n"));
    }

    /** A value is a number, or a list such as {@code keys=1,expires=0}, or anything else. */
    private static String add(String name, String total, String value) {
        if (name.matches("db\\d+|(cmd|error)stat_.+")) {
            Map<String, String> parts = new LinkedHashMap<>();
            for (String part : (total + "," + value).split(",", -1)) {
                String[] pair = part.split("=", 2);
                parts.merge(pair[0], pair[1], (one, other) -> add(pair[0], one, other));
            }
            return parts.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
        }
        return ADDITIVE.matcher(name).matches() && (total + " " + value).matches("[-\\d.]+ [-\\d.]+")
                ? new BigDecimal(total).add(new BigDecimal(value)).toPlainString()
                : total;
    }

    private static String text(Map<String, String> section) {
        StringBuilder text = new StringBuilder();
        section.forEach((name, value) -> {
            String bytes = name.endsWith("_human") ? section.get(name.replace("_human", "")) : null;
            text.append(name)
                    .append(':')
                    .append(bytes == null ? value : human(Long.parseLong(bytes)))
                    .append("\r\n");
        });
        return text.toString();
    }

    private static String human(long bytes) {
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
        return unit == 0
                ? bytes + "B"
                : String.format(Locale.ROOT, "%.2f%c", (double) bytes / (1L << (10 * unit)), UNITS.charAt(unit));
    }
}
