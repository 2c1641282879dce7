package io.shardring.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Pauses and resumes a process that a test started. */
public final class Signals {
    private Signals() {}

    /** A process runs on for a moment after the signal, so this waits until it has stopped, where Linux can tell. */
    public static void freeze(Process process) {
        send("STOP", process);
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        TestRing.eventually()
                .until(() -> !Files.exists(status) || Files.readString(status).contains("(stopped)"));
    }

    public static void thaw(Process process) {
        send("CONT", process);
    }

    private static void send(String signal, Process target) {
        try {
            Process kill = new ProcessBuilder(
                            Programs.require("sh").toString(), "-c", "kill -" + signal + " " + target.pid())
                    .start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
