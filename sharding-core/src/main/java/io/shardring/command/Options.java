package io.shardring.command;

import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Reads the commands whose keys or waits depend on their options. It steps over values, which can look like options. */
public final class Options {
    private static final Map<String, Integer> STREAM = Map.of("COUNT", 1, "BLOCK", 1, "GROUP", 2, "CLAIM", 1);
    private static final Map<String, Integer> SORT = Map.of("BY", 1, "GET", 1, "STORE", 1, "LIMIT", 2);
    private static final Map<String, Integer> GEO = Map.of("COUNT", 1, "STORE", 1, "STOREDIST", 1);
    private static final Map<String, Integer> LCS = Map.of("MINMATCHLEN", 1, "STRINGS", 2, "KEYS", 2);

    private Options() {}

    /** The positions that follow the wanted options, up to and including {@code STREAMS}. */
    private static List<Integer> values(Request request, int first, Map<String, Integer> sizes, String... wanted) {
        List<Integer> positions = new ArrayList<>();
        for (int at = first; at < request.size() - 1; ) {
            String option = request.word(at);
            if (Arrays.asList(wanted).contains(option)) {
                positions.add(at + 1);
            }
            at = option.equals("STREAMS") ? request.size() : at + 1 + sizes.getOrDefault(option, 0);
        }
        return positions;
    }

    private static int last(List<Integer> positions) {
        return positions.isEmpty() ? -1 : positions.get(positions.size() - 1);
    }

    static int[] streamKeys(Request request) {
        int first = last(values(request, 1, STREAM, "STREAMS"));
        int rest = request.size() - first;
        return KeyFinder.every(1, first, first < 0 || rest % 2 != 0 ? 0 : rest / 2);
    }

    static int[] sortKeys(Request request) {
        return sourceAndStore(request, last(values(request, 2, SORT, "STORE")));
    }

    static KeyFinder geoKeys(int firstOption) {
        return request -> sourceAndStore(request, last(values(request, firstOption, GEO, "STORE", "STOREDIST")));
    }

    private static int[] sourceAndStore(Request request, int store) {
        return (store < 0 ? KeyFinder.at(1) : KeyFinder.at(store, 1)).find(request);
    }

    static int[] stralgoKeys(Request request) {
        int first = last(values(request, 2, LCS, "KEYS"));
        return (first < 0 ? KeyFinder.NONE : KeyFinder.at(first, first + 1)).find(request);
    }

    /** The {@code BY} and {@code GET} patterns with which a {@code SORT} reads other keys. */
    public static List<Bytes> sortPatterns(Command command) {
        if (!command.name().startsWith("SORT")) {
            return List.of();
        }
        return values(command.request(), 2, SORT, "BY", "GET").stream()
                .map(command.request()::argument)
                .filter(pattern -> pattern.indexOf('*') >= 0)
                .toList();
    }

    /** The position of the time that a command may wait in Redis, or -1 if it does not wait. */
    public static int waitPosition(String name, Request request) {
        return switch (name) {
            case "XREAD", "XREADGROUP" -> last(values(request, 1, STREAM, "BLOCK"));
            case "BLMPOP", "BZMPOP" -> 1;
            case "BLPOP", "BRPOP", "BLMOVE", "BRPOPLPUSH", "BZPOPMIN", "BZPOPMAX", "WAIT", "WAITAOF" ->
                request.size() - 1;
            default -> -1;
        };
    }

    /** Whether a command's wait is given in seconds. The others use milliseconds. */
    public static boolean waitsInSeconds(String name) {
        return name.startsWith("B");
    }

    /** How long the command may wait in Redis, in nanoseconds: 0 if it does not, {@code Long.MAX_VALUE} for ever. */
    public static long waitNanos(Command command) {
        int position = waitPosition(command.name(), command.request());
        if (position < 0) {
            return command.kind() == Kind.BLOCKING ? Long.MAX_VALUE : 0;
        }
        try {
            double wait = Double.parseDouble(command.request().word(position));
            return wait == 0
                    ? Long.MAX_VALUE
                    : Math.max(1, (long) (wait * (waitsInSeconds(command.name()) ? 1e9 : 1e6)));
        } catch (NumberFormatException e) {
            // Redis answers at once, with its own error.
            return 1;
        }
    }
}
