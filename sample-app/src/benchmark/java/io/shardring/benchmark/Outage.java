package io.shardring.benchmark;

import io.shardring.sample.local.LocalServer;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A way in which one of the benchmark's own servers fails. */
enum Outage {
    /** Its sockets close, and new connections are refused. */
    KILLED {
        @Override
        void strike(LocalServer server) {
            server.process().destroyForcibly();
            server.process().onExit().join();
        }
    },

    /** It falls silent with its sockets open. */
    FROZEN {
        @Override
        void strike(LocalServer server) {
            try {
                Process signal = new ProcessBuilder(
                                "sh", "-c", "kill -STOP " + server.process().pid())
                        .start();
                Load.check(0, signal.onExit().join().exitValue());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    abstract void strike(LocalServer server);
}
