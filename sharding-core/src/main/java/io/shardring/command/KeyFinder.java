package io.shardring.command;

import io.shardring.resp.Request;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds a command's keys among its arguments. Where a command has a destination, that comes first. */
@FunctionalInterface
public interface KeyFinder {
    KeyFinder NONE = request -> new int[0];

    /** The keys' positions, or none if Redis would reject the arguments. */
    int[] find(Request request);

    static KeyFinder at(int... positions) {
        int last = Arrays.stream(positions).max().orElse(0);
        return request -> last < request.size() ? positions : NONE.find(request);
    }

    /** As Redis's {@code COMMAND} describes keys: a negative last position counts from the end. */
    static KeyFinder range(int first, int last, int step) {
        return request -> {
            int end = last < 0 ? request.size() + last : last;
            boolean whole = end < request.size() && (last >= 0 || (end - first + 1) % step == 0);
            return whole ? every(step, first, Math.floorDiv(end - first, step) + 1) : NONE.find(request);
        };
    }

    /** Keys that follow their own count, each taking so many arguments. */
    static KeyFinder counted(int countAt, int step) {
        return request -> {
            long count = request.count(countAt);
            return count <= (request.size() - countAt - 1) / step
                    ? every(step, countAt + 1, (int) count)
                    : NONE.find(request);
        };
    }

    static int[] every(int step, int first, int count) {
        int[] positions = new int[Math.max(0, count)];
        Arrays.setAll(positions, i -> first + i * step);
        return positions;
    }

    /** These keys after a destination, which is the first argument. */
    default KeyFinder afterDestination() {
        return request -> {
            int[] sources = find(request);
            return sources.length == 0
                    ? sources
                    : IntStream.concat(IntStream.of(1), Arrays.stream(sources)).toArray();
        };
    }

    /** These keys, if the request has the right number of arguments, counting its name. */
    default KeyFinder sized(int min, int max) {
        return request -> (request.size() >= min && request.size() <= max ? this : NONE).find(request);
    }

    default KeyFinder atLeast(int min) {
        return sized(min, Integer.MAX_VALUE);
    }
}
