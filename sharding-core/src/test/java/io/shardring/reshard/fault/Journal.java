package io.shardring.reshard.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One process's calls in a file. Each is written before it is sent and again at its end, so a kill loses none. */
final class Journal {
    private final FileOutputStream file;

    Journal(Path path) throws IOException {
        file = new FileOutputStream(path.toFile());
    }

    synchronized void write(List<Operation> operations) {
        try {
            file.write(operations.stream()
                    .map(Journal::line)
                    .collect(Collectors.joining())
                    .getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String line(Operation call) {
        return call.id() + " " + call.pipeline() + " " + call.key() + " " + call.verb() + " "
                + call.argument().value() + " " + call.argument().deadline() + " " + call.start() + " " + call.end()
                + " " + call.outcome().replace('\n', ' ') + "\n";
    }

    /** The last that is known of each call. A line that a kill cut short does not count. */
    static Collection<Operation> read(Path path) {
        try {
            String text = Files.exists(path) ? Files.readString(path) : "";
            Map<Long, Operation> calls = new HashMap<>();
            text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .map(line -> parse(line.split(" ", 9)))
                    .forEach(call -> calls.put(call.id(), call));
            return calls.values();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Operation parse(String[] words) {
        return new Operation(
                Long.parseLong(words[0]),
                Long.parseLong(words[1]),
                words[2].intern(),
                Verb.valueOf(words[3]),
                new Entry(Long.valueOf(words[4]), Long.parseLong(words[5])),
                Long.parseLong(words[6]),
                Long.parseLong(words[7]),
                words[8]);
    }
}
