package io.shardring.sample;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** A user-profile service on a ring of Redis nodes. */
@SpringBootApplication
public class SampleApplication {
    public static void main(String[] args) {
        new SpringApplicationBuilder(SampleApplication.class)
                .initializers(new OwnNodes())
                .run(args);
    }
}
