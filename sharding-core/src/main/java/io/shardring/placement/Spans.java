package io.shardring.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's ids or slots, as in {@code 0-511,900} or {@code 250001-}. In order, with neighbours joined. */
public record Spans(List<Span> list) {
    public static final Spans NONE = new Spans(List.of());

    /** The last id of a range with no end. */
    public static final long OPEN = Long.MAX_VALUE;

    private static final String EMPTY = "none";
    private static final Pattern SPAN = Pattern.compile("(\\d+)\\s*(?:([-\\u2013]|\\.\\.)\\s*(\\d+)?)?");
    private static final Pattern SEPARATOR = Pattern.compile(",|(?<=\\d)\\s++(?=\\d)");
    private static final Pattern UNDERSCORE = Pattern.compile("(?<=\\d)_(?=\\d)");

    /** As in 1-250,000, which would otherwise be read as 1-250 and 0. */
    private static final Pattern THOUSANDS = Pattern.compile("\\b\\d{1,3}[, ]0\\d\\d\\b");

    /** Both ends belong to it. */
    public record Span(long first, long last) {
        @Override
        public String toString() {
            return last == OPEN ? first + "-" : first == last ? Long.toString(first) : first + "-" + last;
        }
    }

    public Spans {
        List<Span> joined = new ArrayList<>();
        for (Span span :
                list.stream().sorted(Comparator.comparingLong(Span::first)).toList()) {
            Span before = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (before != null && span.first - 1 <= before.last) {
                joined.set(joined.size() - 1, new Span(before.first, Math.max(before.last, span.last)));
            } else {
                joined.add(span);
            }
        }
        list = List.copyOf(joined);
    }

    /**
     * Reads what {@link #toString} gives, also with spaces, stray commas and numbers such as 250_000.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    public static Spans parse(String text) {
        if (THOUSANDS.matcher(text).find()) {
            throw new IllegalArgumentException(text);
        }
        return new Spans(SEPARATOR
                .splitAsStream(UNDERSCORE.matcher(text).replaceAll(""))
                .map(String::strip)
                .filter(item -> !item.isEmpty() && !item.equalsIgnoreCase(EMPTY))
                .map(Spans::span)
                .toList());
    }

    private static Span span(String text) {
        Matcher found = SPAN.matcher(text);
        if (!found.matches()) {
            throw new IllegalArgumentException(text);
        }
        long first = Long.parseLong(found.group(1));
        long last = found.group(2) == null ? first : found.group(3) == null ? OPEN : Long.parseLong(found.group(3));
        if (last < first) {
            throw new IllegalArgumentException(text);
        }
        return new Span(first, last);
    }

    /** Each of so many owners' slots, from each slot's owner. */
    public static List<Spans> byOwner(int[] owners, int count) {
        List<List<Span>> runs =
                Stream.<List<Span>>generate(ArrayList::new).limit(count).toList();
        for (int slot = 0, first = 0; slot < owners.length; slot++) {
            if (slot + 1 == owners.length || owners[slot + 1] != owners[slot]) {
                runs.get(owners[slot]).add(new Span(first, slot));
                first = slot + 1;
            }
        }
        return runs.stream().map(Spans::new).toList();
    }

    /** How many slots it has. */
    public long size() {
        return list.stream().mapToLong(span -> span.last - span.first + 1).sum();
    }

    @Override
    public String toString() {
        return list.isEmpty() ? EMPTY : list.stream().map(Span::toString).collect(Collectors.joining(","));
    }
}
