package io.shardring.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A throwaway certificate authority, made with {@code openssl}. */
final class Authority {
    private static final String NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";

    private final Path directory;

    /** Two PEM files. */
    record Identity(Path certificate, Path key) {}

    Authority(Path directory) {
        this.directory = directory;
        openssl("req -x509 -days 2 -subj /CN=authority -keyout ca.key -out ca.crt " + NEW_KEY);
    }

    Path certificate() {
        return directory.resolve("ca.crt");
    }

    /** Signs a new key for a subject such as {@code IP:127.0.0.1}. */
    Identity issue(String name, String subject) throws IOException {
        Files.writeString(directory.resolve("extensions"), "subjectAltName=" + subject);
        openssl("req -subj /CN=%s -keyout %<s.key -out request %s".formatted(name, NEW_KEY));
        openssl("x509 -req -days 2 -in request -CA ca.crt -CAkey ca.key -CAcreateserial -extfile extensions -out "
                + name + ".crt");
        return new Identity(directory.resolve(name + ".crt"), directory.resolve(name + ".key"));
    }

    private void openssl(String arguments) {
        List<String> command =
                new ArrayList<>(List.of(Programs.require("openssl").toString()));
        command.addAll(List.of(arguments.split(" ")));
        try {
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes());
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
