package io.shardring.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Pauses and resumes a process that a test started. */
public final class Signals {
    private Signals() {}

    public static void freeze(Process process) {
        send("STOP", process);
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
