package io.shardring.benchmark;

import io.shardring.sample.SampleApplication;
import java.io.IOException;
import java.io.OutputStream;

/** The JVM of the stand-alone proxy. It replies once the port is open, and ends when its input does. */
public final class ProxyWorker {
    private ProxyWorker() {}

    /** Takes the port, and the nodes' addresses with commas between them. */
    public static void main(String[] args) throws IOException {
        SampleApplication.main(new String[] {
            "--spring.profiles.active=proxy",
            "--server.port=0",
            "--sharding.redis.proxy.port=" + args[0],
            "--sharding.redis.nodes=" + args[1]
        });
        System.out.println(Worker.REPLY);
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }
}
