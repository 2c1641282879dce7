package io.shardring.sample;

import io.shardring.spring.cli.CommandLine;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Import;

/**
 * A user-profile service on a ring of Redis nodes. With the profile {@code proxy} it is a stand-alone proxy instead, and
 * given a command, the starter's command line.
 */
@SpringBootConfiguration
@EnableAutoConfiguration
@Import({Demo.class, ProxyWelcome.class})
public class SampleApplication {
    public static void main(String[] args) {
        if (CommandLine.handles(args)) {
            CommandLine.main(args);
            return;
        }
        new SpringApplicationBuilder(SampleApplication.class)
                .initializers(new ProxyProfile(), new OwnNodes())
                .run(args);
    }
}
