package io.shardring.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class Certificates {
    private Certificates() {}

    /** Writes NAME.pem, which is for 127.0.0.1 only, and NAME.key. */
    static void selfSign(Path directory, String name) throws IOException {
        ProcessBuilder openssl = new ProcessBuilder(Programs.require("openssl").toString(), "req");
        openssl.command().addAll(List.of("-keyout", name + ".key", "-out", name + ".pem", "-subj", "/CN=" + name));
        openssl.command()
                .addAll(List.of("-x509 -newkey rsa:2048 -nodes -addext subjectAltName=IP:127.0.0.1".split(" ")));
        Process process = openssl.directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.onExit().join().exitValue()).isZero();
    }
}
