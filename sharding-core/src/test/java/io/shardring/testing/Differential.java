package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.StatefulRedisConnection;
import io.shardring.error.CommandRefusedException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs the same actions on a ring and on one plain Redis, and fails at the first outcome that differs. */
public record Differential(Driver ring, Driver plain) {
    private static final String REFUSED = "refused";
    private static final String DESCRIBE = """
            local key, kind = KEYS[1], redis.call('TYPE', KEYS[1]).ok
            local read = {string = {'GET', key}, list = {'LRANGE', key, 0, -1}, hash = {'HGETALL', key},
              set = {'SMEMBERS', key}, zset = {'ZRANGE', key, 0, -1, 'WITHSCORES'}, stream = {'XRANGE', key, '-', '+'}}
            local value, ttl = redis.call(unpack(read[kind])), redis.call('TTL', key)
            if kind == 'set' then table.sort(value, function(a, b) return redis.sha1hex(a) < redis.sha1hex(b) end) end
            if kind == 'hash' then
              local fields = {}
              for i = 1, #value, 2 do fields[#fields + 1] = redis.sha1hex(value[i]) .. value[i + 1] end
              table.sort(fields, function(a, b) return a:sub(1, 40) < b:sub(1, 40) end)
              value = fields
            end
            return {kind, value, ttl < 0 and ttl or math.floor(ttl / 1000 + 0.5)}""";

    /** One way of calling Redis. */
    @FunctionalInterface
    public interface Driver {
        /** The outcome of each action, in order: its reply, or what it threw. A transaction's reply is a list. */
        List<Object> run(List<Action> actions);
    }

    /** The plain server skips what the ring must refuse, so a refusal that applied anything shows as a difference. */
    public void assertSameOutcomes(List<Action> actions) {
        List<Object> actual = ring.run(actions);
        Iterator<Object> expected = plain.run(
                        actions.stream().filter(action -> !action.refused()).toList())
                .iterator();
        for (int i = 0; i < actions.size(); i++) {
            Action action = actions.get(i);
            List<Action> recent = actions.subList(Math.max(0, i - 8), i);
            assertThat(comparable(action, actual.get(i)))
                    .as(() -> (action + "\nafter " + recent).replaceAll("(big){9,}", "big..."))
                    .isEqualTo(action.refused() ? REFUSED : comparable(action, expected.next()));
        }
    }

    /** Compares the list of keys, then each one's type, value and expiry. */
    public static void assertSameData(
            StatefulRedisConnection<byte[], byte[]> ring, StatefulRedisConnection<byte[], byte[]> plain) {
        List<Action> reads = new ArrayList<>(List.of(new Action(List.of("KEYS", "*"), List.of(), "~", false)));
        plain.sync().keys("*").forEach(key -> reads.add(Action.of("EVAL", DESCRIBE, "1", new String(key, ISO_8859_1))));
        new Differential(LettuceDriver.PIPELINED.on(ring), LettuceDriver.PIPELINED.on(plain)).assertSameOutcomes(reads);
    }

    private static Object comparable(Action action, Object outcome) {
        if (action.isTransaction()
                && outcome instanceof List<?> replies
                && replies.size() == action.members().size()) {
            return IntStream.range(0, replies.size())
                    .mapToObj(i -> comparable(action.members().get(i), replies.get(i)))
                    .toList();
        }
        Object value = plainValue(outcome);
        if (action.flags().contains("~") && value instanceof List<?> elements) {
            return elements.stream().map(String::valueOf).sorted().toList();
        }
        return action.flags().contains("t") ? rounded(value) : value;
    }

    private static Object rounded(Object ttl) {
        if (ttl instanceof List<?> elements) {
            return elements.stream().map(Differential::rounded).toList();
        }
        return ttl instanceof Long seconds && seconds > 0 ? (Object) Math.round(seconds / 1000.0) : ttl;
    }

    private static Object plainValue(Object outcome) {
        if (outcome instanceof Throwable failure) {
            return failure instanceof CommandRefusedException
                    ? REFUSED
                    : failure.getCause() != null ? plainValue(failure.getCause()) : failure.toString();
        } else if (outcome instanceof byte[] bytes) {
            return new String(bytes, ISO_8859_1);
        } else if (outcome instanceof ByteBuffer bytes) {
            return ISO_8859_1.decode(bytes.duplicate()).toString();
        } else if (outcome instanceof Map<?, ?> map) {
            return plainValue(map.entrySet());
        } else if (outcome instanceof Map.Entry<?, ?> entry) {
            return plainValue(Arrays.asList(entry.getKey(), entry.getValue()));
        }
        return outcome instanceof Collection<?> elements
                ? elements.stream().map(Differential::plainValue).toList()
                : outcome;
    }
}
