package io.shardring.sample;

import io.shardring.spring.cli.CommandLine;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** A user-profile service on a ring of Redis nodes. Given a command, it is the starter's command line instead. */
@SpringBootApplication
public class SampleApplication {
    public static void main(String[] args) {
        if (CommandLine.handles(args)) {
            CommandLine.main(args);
            return;
        }
        new SpringApplicationBuilder(SampleApplication.class)
                .initializers(new OwnNodes())
                .run(args);
    }
}
