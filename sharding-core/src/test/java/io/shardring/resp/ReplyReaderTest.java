package io.shardring.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyReaderTest {
    private static final List<String> SCALARS = List.of(
            "+OK\r\n",
            "-ERR no\r\n",
            ":-42\r\n",
            ",1.5e3\r\n",
            "#t\r\n",
            "_\r\n",
            "(123456789012345678901\r\n",
            "$-1\r\n",
            "*-1\r\n",
            "$0\r\n\r\n",
            "=6\r\ntxt:\r\n\r\n",
            "!3\r\nERR\r\n");

    private final ReplyReader reader = new ReplyReader();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 64, 1000, 100_000})
    void repliesComeOutWholeHoweverTheBytesAreCut(int largestChunk) {
        Random random = new Random(largestChunk);
        List<String> sent = Stream.generate(() -> frame(random, 4)).limit(500).toList();
        String stream = String.join("", sent);
        List<Reply> read = new ArrayList<>();

        for (int at = 0, end; at < stream.length(); at = end) {
            end = Math.min(stream.length(), at + 1 + random.nextInt(largestChunk));
            append(stream.substring(at, end));
            Stream.generate(reader::poll).takeWhile(Objects::nonNull).forEach(read::add);
        }

        // Only now, because a later read must not change an earlier reply.
        assertThat(read).map(ReplyReaderTest::text).isEqualTo(sent);
        assertThat(read)
                .filteredOn(Reply::isAggregate)
                .allSatisfy(reply -> assertThat(reply.elements().stream()
                                .map(ReplyReaderTest::text)
                                .collect(Collectors.joining()))
                        .isEqualTo(text(reply).split("\r\n", 2)[1]));
    }

    @ParameterizedTest
    @ValueSource(ints = {5_000, 65_536, 2_000_000})
    void recyclingAReplyChangesNoOther(int largestChunk) {
        Random random = new Random(largestChunk);
        List<String> sent = Stream.generate(() -> random.nextBoolean() ? frame(random, 2) : largeString(random))
                .limit(120)
                .toList();
        String stream = String.join("", sent);
        Map<Integer, Reply> kept = new HashMap<>();
        Set<byte[]> recycled = new HashSet<>();
        int read = 0, reused = 0;

        for (int at = 0, end; at < stream.length(); at = end) {
            end = Math.min(stream.length(), at + 1 + random.nextInt(largestChunk));
            append(stream.substring(at, end));
            for (Reply reply; (reply = reader.poll()) != null; read++) {
                assertThat(text(reply)).isEqualTo(sent.get(read));
                reused += recycled.remove(reply.frame().data()) ? 1 : 0;
                if (reply.isRecyclable() && random.nextInt(4) > 0) {
                    recycled.add(reply.frame().data());
                    reply.recycle();
                    // As its next user would.
                    Arrays.fill(reply.frame().data(), (byte) '?');
                } else {
                    kept.put(read, reply);
                }
            }
        }

        assertThat(read).isEqualTo(sent.size());
        assertThat(reused).isPositive();
        kept.forEach((index, reply) -> assertThat(text(reply)).isEqualTo(sent.get(index)));
    }

    private static String largeString(Random random) {
        String body = Character.toString('a' + random.nextInt(26)).repeat(random.nextInt(200_000, 600_000));
        return "$" + body.length() + "\r\n" + body + "\r\n";
    }

    @Test
    void nestingHasNoLimit() {
        String deep = "*1\r\n".repeat(100_000) + ":1\r\n";

        append(deep);

        assertThat(text(reader.poll())).isEqualTo(deep);
    }

    @Test
    void anotherProtocolIsAnError() {
        append("HTTP/1.1 400 Bad Request\r\n");

        assertThatThrownBy(reader::poll).hasMessageContaining("not the Redis protocol");
    }

    private void append(String bytes) {
        reader.append(Unpooled.wrappedBuffer(bytes.getBytes(ISO_8859_1)));
    }

    private static String text(Reply reply) {
        return ISO_8859_1.decode(reply.frame().buffer()).toString();
    }

    private static String frame(Random random, int depth) {
        int choice = random.nextInt(depth == 0 ? 2 : 3);
        if (choice == 0) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        } else if (choice == 1) {
            String body = "\r\n$3\r\n*\0\u00ff".repeat(random.nextInt(20));
            return "$" + body.length() + "\r\n" + body + "\r\n";
        }
        char type = "*~>%".charAt(random.nextInt(4));
        int count = random.nextInt(4);
        return Stream.generate(() -> frame(random, depth - 1))
                .limit(type == '%' ? 2L * count : count)
                .collect(Collectors.joining("", "" + type + count + "\r\n", ""));
    }
}
