package io.shardring.spring.importer;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.core.io.InputStreamSource;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A text file, or standard input: UTF-8, or UTF-16 with a byte order mark, and any line ends.
 *
 * @param name what messages call it
 */
public record Input(String name, InputStreamSource source) {
    /** For a whole text, and for one line of a text that is streamed. */
    static final int MAX_CHARACTERS = 4 << 20;

    /** The prompts of sh, bash, zsh, PowerShell, cmd and redis-cli, with what was typed at them; and Markdown's fences. */
    private static final Pattern PROMPT = Pattern.compile("[$%>](?: |$)|\\$\\d++$|(?:PS |[A-Z]:\\\\)[^>]*+>"
            + "|\\[?[\\w.-]++@[\\w.-]++[: ][^$#%]*+[$#%]|[\\w.-]++:\\d++(?:\\[\\d++])?>|Warning: Using a password|```");

    public static Input of(Path file) {
        return new Input(file.toString(), () -> Files.newInputStream(file));
    }

    /** All of it, as it is. */
    public String text() {
        StringBuilder text = new StringBuilder();
        read(chunk -> {
            if (text.append(chunk).length() > MAX_CHARACTERS) {
                throw refusal("It is over the limit of 4 MB.");
            }
        });
        if (text.indexOf("\0") >= 0) {
            throw notText();
        }
        return text.toString();
    }

    /** All of it, without what a copy from a terminal or a web page adds. Lines keep their numbers. */
    String tidyText() {
        return text().replace('\u00a0', ' ')
                .replace("\ufeff", "")
                .lines()
                .map(line -> PROMPT.matcher(line).lookingAt() ? "" : line.stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    /** Gives each line that is not empty, and holds only one at a time. */
    public void forEachLine(Consumer<String> action) {
        StringBuilder line = new StringBuilder();
        Consumer<String> splitter = chunk -> chunk.chars().forEach(character -> {
            if (character != '\n' && character != '\r') {
                if (line.append((char) character).length() > MAX_CHARACTERS) {
                    throw refusal("A line is over the limit of 4 MB.");
                }
            } else if (!line.isEmpty()) {
                action.accept(line.toString());
                line.setLength(0);
            }
        });
        read(splitter);
        splitter.accept("\n");
    }

    private void read(Consumer<String> chunks) {
        try (InputStream bytes = source.getInputStream();
                Reader reader = new UnicodeReader(bytes)) {
            char[] buffer = new char[8192];
            for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
                chunks.accept(new String(buffer, 0, count));
            }
        } catch (NoSuchFileException e) {
            throw refusal("There is no such file.");
        } catch (AccessDeniedException e) {
            throw refusal("You may not read it.");
        } catch (CharacterCodingException e) {
            throw notText();
        } catch (IOException e) {
            throw refusal("It cannot be read: " + e.getMessage());
        }
    }

    private BadInputException notText() {
        return refusal("It is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.");
    }

    public BadInputException refusal(String problem) {
        return new BadInputException(name + ": " + problem);
    }
}
