package io.shardring.proxy;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.buffer.ByteBufAllocator;
import io.shardring.Shardring;
import io.shardring.settings.ProxySettings;
import io.shardring.settings.ShardringSettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Scanner;

/** A port on the nodes in its argument. Until its input ends, it answers {@code port} and {@code files} with a number. */
final class PortApplication {
    private PortApplication() {}

    public static void main(String[] arguments) {
        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        try (Shardring ring = Shardring.create(ShardringSettings.builder()
                .nodes(arguments[0])
                .timeout(Duration.ofSeconds(20))
                .build())) {
            int port = ring.openProxy(ProxySettings.onPort(0)).port();
            for (Scanner input = new Scanner(System.in); input.hasNext(); ) {
                System.out.println(input.next().equals("port") ? port : system.getOpenFileDescriptorCount());
            }
        }
        // Netty reports a leaked buffer at an allocation after that has been collected.
        for (int i = 0; i < 3; i++) {
            System.gc();
            ByteBufAllocator.DEFAULT.ioBuffer().release();
        }
    }
}
