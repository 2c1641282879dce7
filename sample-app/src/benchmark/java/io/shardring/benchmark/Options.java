package io.shardring.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * What to run. The defaults are in the POM.
 *
 * @param lookup whether to time the key lookup
 * @param counting whether to time the meters and the sampling of hot keys
 * @param reshard whether to time a reshard
 * @param failure whether to time a dead node and promotions
 * @param proxyCases those to run through the proxies
 * @param dashboard whether to time the endpoint on a large ring
 * @param keys how many a reshard starts with
 * @param turn how long one contender runs in one round
 * @param java the program that runs the contenders
 * @param chart where to write one
 */
record Options(
        List<Workload> workloads,
        boolean lookup,
        boolean counting,
        boolean reshard,
        boolean failure,
        List<ProxyCase> proxyCases,
        boolean dashboard,
        int keys,
        List<Contender> contenders,
        Duration warmup,
        Duration turn,
        int rounds,
        List<String> jvmOptions,
        Path java,
        Optional<Path> chart) {
    private static final String LOOKUP = "lookup";
    private static final String COUNTING = "counting";
    private static final String RESHARD = "reshard";
    private static final String FAILURE = "failure";
    private static final String PROXY = "proxy-";
    private static final String DASHBOARD = "dashboard";

    private static final List<String> OWN_REPORT = List.of(LOOKUP, COUNTING, RESHARD, FAILURE, DASHBOARD);
    // A fixed heap keeps resizing out of the figures. It comes first, so the user's options win.
    private static final String HEAP = "-Xms1g -Xmx1g";

    static Options from(Properties properties) {
        List<String> workloadNames = Stream.of(
                        Workload.ALL.stream().map(Workload::name),
                        OWN_REPORT.stream(),
                        ProxyCase.ALL.stream().map(ProxyCase::name))
                .flatMap(names -> names)
                .toList();
        List<String> workloads = chosen(properties, "workloads", workloadNames);
        List<String> contenderNames =
                Arrays.stream(Contender.values()).map(Contender::id).toList();
        Options options = new Options(
                workloads.stream()
                        .filter(name -> !OWN_REPORT.contains(name) && !name.startsWith(PROXY))
                        .map(Workload::named)
                        .toList(),
                workloads.contains(LOOKUP),
                workloads.contains(COUNTING),
                workloads.contains(RESHARD),
                workloads.contains(FAILURE),
                ProxyCase.ALL.stream()
                        .filter(task -> workloads.contains(task.name()))
                        .toList(),
                workloads.contains(DASHBOARD),
                Integer.parseInt(value(properties, "keys", "[1-9][0-9]{3,7}", "a whole number from 1000 to 99999999")),
                chosen(properties, "contenders", contenderNames).stream()
                        .map(Contender::named)
                        .toList(),
                seconds(properties, "warmup"),
                seconds(properties, "seconds"),
                Integer.parseInt(value(properties, "rounds", "[1-9][0-9]{0,3}", "a whole number from 1 to 9999")),
                List.of((HEAP + " " + properties.getProperty("jvmOptions", "")).split("\\s+")),
                java(properties),
                chart(properties));
        if (!options.lookup
                && !options.counting
                && !options.measuresProxies()
                && !((options.failure || options.dashboard) && options.contenders.contains(Contender.SHARDRING))
                && !(options.reshard && !ReshardRun.among(options.contenders).isEmpty())
                && options.workloads.stream()
                        .allMatch(w -> options.contendersOf(w).isEmpty())) {
            throw new BenchmarkException("None of these contenders runs any of these workloads.");
        }
        return options;
    }

    boolean measuresProxies() {
        return !proxyCases.isEmpty() && contenders.stream().anyMatch(ProxyBenchmark.CONTENDERS::contains);
    }

    List<Contender> contendersOf(Workload workload) {
        return contenders.stream().filter(workload.contenders()::contains).toList();
    }

    /** Each item is {@code all}, a name, or the part of several names before a hyphen. The longest runs are not in {@code all}. */
    private static List<String> chosen(Properties properties, String option, List<String> names) {
        List<String> chosen = new ArrayList<>();
        for (String item : properties.getProperty(option, "").trim().split("\\s*,\\s*", -1)) {
            List<String> matches = names.stream()
                    .filter(name -> (item.equals("all")
                                    && !OWN_REPORT.contains(name)
                                    && !name.startsWith(PROXY)
                                    && !name.startsWith(WideWorkloads.PREFIX))
                            || name.equals(item)
                            || name.startsWith(item + "-"))
                    .toList();
            if (matches.isEmpty()) {
                throw new BenchmarkException(
                        "-D" + option + " has no \"" + item + "\". Choose from: " + String.join(", ", names) + ".");
            }
            chosen.addAll(matches);
        }
        return chosen.stream().distinct().toList();
    }

    private static Path java(Properties properties) {
        Path java = WorkerProcess.javaIn(
                path(properties, "jdk").map(Path::toString).orElse(System.getProperty("java.home")));
        if (!Files.isExecutable(java)) {
            throw new BenchmarkException("-Djdk must be the directory of a JDK, but there is no " + java + ".");
        }
        return java;
    }

    private static Optional<Path> chart(Properties properties) {
        Optional<Path> chart = path(properties, "chart");
        if (chart.isPresent()
                && (Files.isDirectory(chart.get())
                        || !Files.isDirectory(chart.get().resolveSibling("")))) {
            throw new BenchmarkException(
                    "-Dchart is " + chart.get() + ", but must be a file in a directory that exists.");
        }
        return chart;
    }

    /** A relative one starts where Maven was started, which is not this JVM's directory. */
    private static Optional<Path> path(Properties properties, String option) {
        return Optional.of(properties.getProperty(option, "").trim())
                .filter(text -> !text.isEmpty())
                .map(Path.of(properties.getProperty("startedIn", "")).toAbsolutePath()::resolve);
    }

    private static Duration seconds(Properties properties, String option) {
        String text = value(properties, option, "(?=.*[1-9])[0-9]{1,4}(\\.[0-9]{1,3})?", "seconds, from 0.001 to 9999");
        return Duration.parse("PT" + text + "S");
    }

    private static String value(Properties properties, String option, String pattern, String expected) {
        String text = properties.getProperty(option, "");
        if (!text.matches(pattern)) {
            throw new BenchmarkException("-D" + option + " is \"" + text + "\", but must be " + expected + ".");
        }
        return text;
    }
}
