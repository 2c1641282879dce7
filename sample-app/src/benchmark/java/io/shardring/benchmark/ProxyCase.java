package io.shardring.benchmark;

import java.util.ArrayList;
import java.util.List;

/**
 * One row of the proxies' report.
 *
 * @param command as redis-benchmark names its test
 * @param pipeline how many requests a client sends before it reads
 */
record ProxyCase(String name, int valueBytes, String command, int pipeline) {
    static final List<ProxyCase> ALL = all();

    private static List<ProxyCase> all() {
        List<ProxyCase> all = new ArrayList<>();
        for (String size : List.of("small", "large")) {
            for (String command : List.of("set", "get")) {
                for (int pipeline : List.of(1, 16, 100)) {
                    String name = "proxy-" + size + "-" + command + "-" + pipeline;
                    all.add(new ProxyCase(name, size.equals("small") ? 100 : 16 * 1024, command, pipeline));
                }
            }
        }
        return List.copyOf(all);
    }
}
