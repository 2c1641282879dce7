package io.shardring.spring.importer;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.springframework.core.io.ByteArrayResource;

/** Inputs for the importers' tests. */
final class Texts {
    private Texts() {}

    static Input input(String text) {
        return input(text.getBytes(UTF_8));
    }

    static Input input(byte[] bytes) {
        return new Input("file", new ByteArrayResource(bytes));
    }

    /** The same text as editors and terminals save it. */
    static List<Input> savedForms(String text) {
        return List.of(
                input("\ufeff" + text),
                input(text.replace("\n", "\r\n")),
                input(("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_16LE)),
                input(text.replace("  ", "\t")),
                input(text.replace("\n", " \t\n\n")),
                input(text.replace("  ", "\u00a0 ")),
                input(text.strip()),
                input(text.replaceFirst("\n  ", "\n\t")),
                input("```text\n" + text + "```\n"),
                input("# saved on Monday\n" + text),
                input("$ cat file\n" + text + "$ \n"),
                input("[ops@db-1 ~]$ cat file\n" + text + "[ops@db-1 ~]$\n"),
                input("root@db-1:/etc# cat file\n" + text),
                input("PS C:\\Users\\ops> type file\n" + text));
    }
}
