package io.shardring.spring.cli;

import io.shardring.settings.ShardringSettings;
import io.shardring.spring.importer.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** The nodes that {@code compare} is asked about: names and weights, in the order given. */
record Fleet(Map<String, Integer> weights) {
    static final Fleet EMPTY = new Fleet(Map.of());

    private static final Pattern NODE = Pattern.compile("([^=@]{1,300})(?:=([1-9]\\d{0,5}))?");

    /** Reads a list, or a count. A count keeps this fleet's first nodes, and makes up names for any more. */
    Fleet changedTo(String option, String text) {
        if (text.strip().matches("[-+]?\\d{1,9}")) {
            boolean relative = !Character.isDigit(text.strip().charAt(0));
            return resized(option, Integer.parseInt(text.strip()) + (relative ? size() : 0));
        }
        Map<String, Integer> listed = new LinkedHashMap<>();
        for (String item : StringUtils.tokenizeToStringArray(text.replaceAll("\\s*=\\s*", "="), ", \t\r\n")) {
            Matcher node = NODE.matcher(item);
            if (!node.matches()) {
                throw new BadInputException(option + ": Node " + (listed.size() + 1) + " cannot be read."
                        + " Write a name or host:port with no login, and =WEIGHT after it for a weight above 1.");
            } else if (listed.put(node.group(1), node.group(2) == null ? 1 : Integer.parseInt(node.group(2))) != null) {
                throw new BadInputException(option + ": " + node.group(1) + " is listed twice.");
            }
        }
        checkSize(option, listed.size());
        return new Fleet(listed);
    }

    private Fleet resized(String option, int size) {
        checkSize(option, size);
        Map<String, Integer> resized = new LinkedHashMap<>();
        names().stream().limit(size).forEach(name -> resized.put(name, weight(name)));
        for (int number = resized.size() + 1; resized.size() < size; number++) {
            resized.putIfAbsent("node" + number, 1);
        }
        return new Fleet(resized);
    }

    private static void checkSize(String option, int size) {
        if (size < 1 || size > ShardringSettings.MAX_NODES) {
            throw new BadInputException(option + ": That makes " + size + " nodes. Give from 1 to 1,024.");
        }
    }

    int size() {
        return weights.size();
    }

    List<String> names() {
        return List.copyOf(weights.keySet());
    }

    /** Zero for a node that is not listed. */
    int weight(String name) {
        return weights.getOrDefault(name, 0);
    }

    long totalWeight() {
        return weights.values().stream().mapToLong(Integer::longValue).sum();
    }

    boolean isWeighted() {
        return totalWeight() > size();
    }

    /** The least part of the keys that must move, for every node to have its fair share before and after. */
    double leastMovedBy(Fleet next) {
        double total = (double) totalWeight();
        double nextTotal = (double) next.totalWeight();
        return names().stream()
                .mapToDouble(name -> Math.max(0, weight(name) / total - next.weight(name) / nextTotal))
                .sum();
    }
}
