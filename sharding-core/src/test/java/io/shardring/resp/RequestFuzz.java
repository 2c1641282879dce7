package io.shardring.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.shardring.testing.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Feeds damaged streams of requests to the parser. Its arguments are a real server's port, a seed and a count. */
final class RequestFuzz {
    private static final RequestReader.Limits LIMITS = new RequestReader.Limits(1_000_000, 512 << 20);
    private static final List<String> PIECES = List.of(
            "\r\n|\r|\n|*|$|-|+|0|1|2|9| |\t|\013|\f|\0|\"|'|\\|\\x|\\x4f|\\n|a|\u00ff|\u0085|*0\r\n|*-1\r\n|$-1\r\n|999999|500000000|4294967297|99999999999999999999"
                    .split("\\|"));

    private final Random random;

    /**
     * @param frames what would go to a node
     * @param length how many bytes of the stream they came from
     */
    private record Parsed(List<List<String>> requests, String frames, int length, String error) {}

    private RequestFuzz(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] arguments) {
        RequestFuzz fuzz = new RequestFuzz(Long.parseLong(arguments[1]));
        int count = Integer.parseInt(arguments[2]), accepted = 0, rejected = 0;
        try (Wire redis = new Wire(Integer.parseInt(arguments[0]))) {
            for (int i = 0; i < count; i++) {
                Parsed parsed = fuzz.check(fuzz.stream(), redis);
                accepted += parsed.requests.isEmpty() ? 0 : 1;
                rejected += parsed.error.isEmpty() ? 0 : 1;
            }
        }
        assertThat(List.of(accepted, rejected)).allMatch(streams -> streams > count / 5);
    }

    private Parsed check(String stream, Wire redis) {
        String shown = Bytes.of(stream).toString();
        Parsed whole = parse(stream, stream::length);
        assertThat(List.of(parse(stream, () -> 1), parse(stream, () -> 1 + random.nextInt(30))))
                .as("%s", shown)
                .containsOnly(whole);

        String encoded = whole.requests.stream()
                .map(words -> Wire.encode(words.toArray(String[]::new)))
                .collect(Collectors.joining());
        assertThat(whole.frames).as("%s", shown).isEqualTo(encoded);
        // Each reply repeats its request's words, even the error for an unknown command.
        redis.write(stream.substring(0, whole.length) + encoded + Wire.encode("PING"));
        int count = whole.requests.size();
        List<String> replies = Stream.generate(redis::next).limit(2L * count).toList();
        assertThat(replies.subList(0, count)).as("%s", shown).isEqualTo(replies.subList(count, 2 * count));
        assertThat(redis.next()).as("%s", shown).isEqualTo("+PONG\r\n");
        return whole;
    }

    private static Parsed parse(String stream, IntSupplier sizes) {
        RequestReader reader = new RequestReader();
        byte[] bytes = stream.getBytes(ISO_8859_1);
        List<List<String>> requests = new ArrayList<>();
        StringBuilder frames = new StringBuilder();
        int length = 0;
        try {
            for (int fed = 0; fed < bytes.length; ) {
                int size = Math.min(sizes.getAsInt(), bytes.length - fed);
                reader.append(Unpooled.wrappedBuffer(bytes, fed, size));
                fed += size;
                assertThat(reader.capacity()).isLessThanOrEqualTo(2 * fed);
                for (Request request; (request = reader.poll(Protocol.RESP2, LIMITS)) != null; ) {
                    requests.add(
                            request.arguments(0).stream().map(RequestFuzz::text).toList());
                    frames.append(text(request.frame()));
                    length = fed - reader.buffered();
                }
            }
        } catch (MalformedRequestException e) {
            return new Parsed(requests, frames.toString(), length, e.getMessage());
        }
        return new Parsed(requests, frames.toString(), length, "");
    }

    private static String text(Bytes bytes) {
        return new String(bytes.data(), bytes.from(), bytes.length(), ISO_8859_1);
    }

    private String stream() {
        StringBuilder stream = new StringBuilder();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            stream.append(
                    switch (random.nextInt(4)) {
                        case 0 -> Wire.encode("ECHO", word());
                        case 1 -> Wire.encode("EVAL", "return ARGV", "0", word(), word());
                        case 2 -> "EVAL 'return ARGV' 0 " + word() + " " + word() + "\r\n";
                        default -> "EVAL \"return ARGV\" 0 \"" + word() + "\" '" + word() + "'" + word() + "\n";
                    });
        }
        for (int left = random.nextInt(3); left > 0; left--) {
            int at = random.nextInt(stream.length());
            stream.replace(at, at + random.nextInt(2), random.nextInt(4) == 0 ? "" : piece());
        }
        return stream.toString();
    }

    private String word() {
        return Stream.generate(this::piece).limit(random.nextInt(4)).collect(Collectors.joining());
    }

    private String piece() {
        return PIECES.get(random.nextInt(PIECES.size()));
    }
}
