package io.shardring.spring.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.settings.ShardringSettings;
import io.shardring.spring.autoconfigure.EnvironmentSettings;
import io.shardring.spring.importer.BadInputException;
import io.shardring.spring.importer.Input;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Loads settings as Boot does for an application: arguments, then variables, then files, with profiles and imports. */
final class ApplicationSettings {
    private ApplicationSettings() {}

    /** With no files among the arguments, it looks where Boot does. */
    static ShardringSettings load(Arguments arguments, Terminal terminal) {
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(arguments);
        DefaultResourceLoader loader = new DefaultResourceLoader();
        List<String> locations = new ArrayList<>();
        for (String file : arguments.words()) {
            locations.add(location(file, terminal, loader, locations.size()));
        }
        if (!locations.isEmpty()) {
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource("files", Map.of("spring.config.location", locations)));
        }
        try {
            ConfigDataEnvironmentPostProcessor.applyTo(environment, loader, null);
        } catch (RuntimeException e) {
            throw unreadable(e);
        }
        try {
            return EnvironmentSettings.read(environment);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    /** What Boot could not load by its name, such as a pipe or RING.YML, is read here. It is YAML unless its name says otherwise. */
    private static String location(String file, Terminal terminal, DefaultResourceLoader loader, int index) {
        if (file.matches("[^*;]*\\.(ya?ml|properties)") && Files.isRegularFile(Path.of(file))) {
            return "file:" + Path.of(file).toAbsolutePath();
        }
        Input input = terminal.input(file);
        Resource content = new ByteArrayResource(input.text().getBytes(UTF_8), input.name());
        String location = "file:/shardring-input/" + index
                + (CommandLine.lower(file).endsWith(".properties") ? ".properties" : ".yml");
        loader.addProtocolResolver((wanted, unused) -> wanted.equals(location) ? content : null);
        return location;
    }

    /** A parser's message quotes the line, which can hold a password. */
    private static BadInputException unreadable(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MarkedYAMLException yaml) {
                return new BadInputException("Line " + (yaml.getProblemMark().getLine() + 1)
                        + " of the settings, or the one before it, is not valid YAML or repeats a name.");
            }
        }
        return new BadInputException("The settings cannot be loaded. " + failure.getMessage());
    }
}
