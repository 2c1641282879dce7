package io.shardring.spring.cli;

import io.shardring.spring.importer.Input;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** A command's streams. Results go to {@code out}; notes, progress and errors go to {@code err}. */
record Terminal(InputStream in, PrintStream out, PrintStream err) {
    static final String STANDARD_INPUT = "-";

    Input input(String file) {
        return file.equals(STANDARD_INPUT) ? new Input("standard input", () -> in) : Input.of(Path.of(file));
    }
}
