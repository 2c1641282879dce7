package io.shardring.spring.cli;

import io.shardring.spring.importer.BadInputException;
import io.shardring.spring.importer.Input;
import java.io.File;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** A command's streams. Results go to {@code out}; notes, progress and errors go to {@code err}. */
record Terminal(InputStream in, PrintStream out, PrintStream err) {

    Input input(String file) {
        if (file.equals("-")) {
            return new Input("standard input", () -> in);
        }
        // Any other error would repeat the name, and with it the password.
        if (file.matches("(?s).*:.*@.*") && !new File(file).exists()) {
            throw new BadInputException("An address with a login stands where a file is expected. See --help.");
        }
        return Input.of(Path.of(file));
    }
}
