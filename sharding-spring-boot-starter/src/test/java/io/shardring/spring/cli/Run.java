package io.shardring.spring.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** One run of the command line. */
record Run(int code, String out, String err) {
    static Run of(String... args) {
        return piped("", args);
    }

    static Run piped(String in, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(in.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        return new Run(CommandLine.run(List.of(args), terminal).code, out.toString(UTF_8), err.toString(UTF_8));
    }
}
