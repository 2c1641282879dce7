package io.shardring.differential;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.shardring.testing.Action;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds Spring's own method for an action. Spring names its methods after Redis's commands and mostly keeps the order
 * of their arguments, so the method is the one with that name whose parameters the words fit.
 */
final class TypedCalls {
    /** In a pipeline, Spring converts the first two differently. It refuses SELECT, and lets XADD choose its id. */
    private static final Set<String> LEFT_OUT = Set.of("LPOS", "PFMERGE", "SELECT", "XADD");

    private final Map<String, List<Method>> methods;

    /** A method with its arguments. */
    record Call(Method method, Object[] arguments) {
        Object on(Object commands) {
            try {
                return method.invoke(commands, arguments);
            } catch (InvocationTargetException e) {
                throw (RuntimeException) e.getCause();
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
    }

    TypedCalls(Stream<Class<?>> interfaces) {
        methods = interfaces
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .sorted(Comparator.comparing(Method::toString))
                .collect(Collectors.groupingBy(method -> method.getName().toUpperCase(Locale.ROOT)));
    }

    Optional<Call> find(Action action) {
        List<String> words =
                new ArrayList<>(action.words().subList(1, action.words().size()));
        if (action.name().matches("Z(UNION|INTER|DIFF).*")) {
            // Spring counts the keys itself.
            words.removeIf(word -> word.matches("\\d"));
        }
        return methods.getOrDefault(action.name(), List.of()).stream()
                .filter(method -> !LEFT_OUT.contains(action.name()))
                .flatMap(method -> fit(method, new ArrayDeque<>(words)).stream())
                .findFirst();
    }

    private static Optional<Call> fit(Method method, Queue<String> words) {
        try {
            Object[] arguments = Arrays.stream(method.getParameterTypes())
                    .map(type -> take(type, words))
                    .toArray();
            return words.isEmpty() ? Optional.of(new Call(method, arguments)) : Optional.empty();
        } catch (IllegalArgumentException | NoSuchElementException e) {
            return Optional.empty();
        }
    }

    private static Object take(Class<?> type, Queue<String> words) {
        String word = words.remove();
        if (type == byte[][].class || type == List.class || type == Collection.class) {
            List<byte[]> rest = Stream.concat(Stream.of(word), words.stream())
                    .map(each -> each.getBytes(ISO_8859_1))
                    .toList();
            words.clear();
            return type == byte[][].class
                    ? rest.toArray(byte[][]::new)
                    : rest.stream().map(ByteBuffer::wrap).toList();
        } else if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .filter(each -> each.toString().equals(word))
                    .findFirst()
                    .orElseThrow();
        }
        return switch (type.getSimpleName()) {
            case "byte[]" -> word.getBytes(ISO_8859_1);
            case "ByteBuffer" -> ByteBuffer.wrap(word.getBytes(ISO_8859_1));
            case "long" -> Long.valueOf(word);
            case "int" -> Integer.valueOf(word);
            case "double", "Double" -> Double.valueOf(word);
            case "Duration" -> Duration.ofSeconds(Long.parseLong(word));
            default -> throw new IllegalArgumentException(type.getName());
        };
    }
}
