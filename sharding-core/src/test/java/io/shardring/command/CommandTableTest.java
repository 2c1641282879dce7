package io.shardring.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.KeyListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import io.shardring.testing.RedisServers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds the table against what the server says of its own commands. */
@Tag("servers")
class CommandTableTest {
    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(1);

    /** Calls whose keys cannot be placed by position alone. Some have values that look like options. */
    private static final List<String> SAMPLES = """
            BLMPOP 0 2 a b LEFT
            BZMPOP 0 2 a b MIN
            EVAL s 2 a b c
            EVALSHA s 2 a b c
            EVALSHA_RO s 1 a b
            EVAL_RO s 1 a b
            FCALL f 2 a b c
            FCALL_RO f 1 a b
            GEORADIUS a 1 2 3 km COUNT 4 STORE b
            GEORADIUSBYMEMBER a m 3 km STOREDIST b
            LMPOP 2 a b LEFT
            MEMORY USAGE a
            MSETEX 2 a 1 b 2 EX 3
            SINTERCARD 2 a b LIMIT 1
            SORT a LIMIT 0 1 GET store STORE b
            SORT_RO a LIMIT 0 1
            STRALGO LCS KEYS a b
            XREAD COUNT 1 STREAMS a b 0 0
            XREADGROUP GROUP g c NOACK STREAMS a b > >
            ZDIFF 2 a b
            ZDIFFSTORE a 2 b c
            ZINTER 2 a b WITHSCORES
            ZINTERCARD 2 a b LIMIT 1
            ZINTERSTORE a 2 b c WEIGHTS 1 2
            ZMPOP 2 a b MIN
            ZUNION 2 a b WITHSCORES
            ZUNIONSTORE a 2 b c WEIGHTS 1 2""".lines().toList();

    /** Redis 6.2 lists these without their subcommands, and their names alone have no row. */
    private static final Set<String> CONTAINERS = Set.of("CONFIG", "MEMORY", "SCRIPT", "SLOWLOG");

    private static final RedisCommands<String, String> SERVER = SERVERS.get("a").direct();

    /** An entry of {@code COMMAND}. */
    private record Described(String name, int arity, Collection<?> flags, long firstKey) {
        static Stream<Described> of(Object entry) {
            List<?> fields = (List<?>) entry;
            if (fields.size() > 9 && !((Collection<?>) fields.get(9)).isEmpty()) {
                return ((Collection<?>) fields.get(9)).stream().flatMap(Described::of);
            }
            String name = fields.get(0).toString().toUpperCase(Locale.ROOT).replace('|', ' ');
            return Stream.of(new Described(
                    name, ((Long) fields.get(1)).intValue(), (Collection<?>) fields.get(2), (Long) fields.get(3)));
        }

        /** A call with distinct arguments, and with more than the fewest if the command takes them. */
        List<String> sample() {
            if (flags.contains("movablekeys")) {
                return SAMPLES.stream()
                        .filter(line -> line.startsWith(name + " "))
                        .map(line -> List.of(line.split(" ")))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("Add a sample of " + name));
            }
            List<String> words = new ArrayList<>(List.of(name.split(" ")));
            while (words.size() < (arity > 0 ? arity : 2 - arity)) {
                words.add("argument" + words.size());
            }
            return words;
        }

        CommandSpec row() {
            return CommandTable.classify(Request.of(List.of(name.split(" ")))).spec();
        }
    }

    private static List<Described> described() {
        List<Described> all = SERVER.command().stream()
                .flatMap(Described::of)
                .filter(command -> !CONTAINERS.contains(command.name))
                .toList();
        assertThat(all).hasSizeGreaterThan(200);
        return all;
    }

    @Test
    void everyCommandOfTheServerIsRoutedOrRefusedOnPurpose() {
        assertThat(described())
                .filteredOn(command -> command.row().kind() == Kind.UNKNOWN)
                .map(Described::name)
                .isEmpty();
    }

    @Test
    void theTableFindsTheKeysThatTheServerFinds() {
        // A sharded channel counts as a key for Redis Cluster only.
        Set<Kind> keyless = Set.of(Kind.REFUSED, Kind.PUBLISH, Kind.SUBSCRIBE);

        assertThat(described())
                .filteredOn(command -> !keyless.contains(command.row().kind()))
                .allSatisfy(command -> {
                    List<String> call = command.sample();
                    assertThat(CommandTable.classify(Request.of(call)).keys())
                            .as("%s", call)
                            .map(Bytes::text)
                            .containsExactlyInAnyOrderElementsOf(
                                    command.firstKey == 0 && !command.flags.contains("movablekeys")
                                            ? List.of()
                                            : keysByServer(call));
                });
    }

    @Test
    void theTableAndTheServerAgreeOnWhichCommandsWrite() {
        assertThat(described())
                .filteredOn(command ->
                        command.flags.contains("write") && command.row().readOnly())
                .map(Described::name)
                .as("write, but are listed as reads")
                .isEmpty();
        assertThat(described())
                .filteredOn(command -> command.flags.contains("readonly")
                        && !command.row().readOnly()
                        && command.row().kind() != Kind.REFUSED)
                .map(Described::name)
                .as("read, but are listed as writes")
                .isEmpty();
    }

    @Test
    void noCommandThatCanBlockUsesASharedConnection() {
        assertThat(described())
                .filteredOn(command -> command.flags.contains("blocking"))
                .allSatisfy(command -> assertThat(
                                Options.waitPosition(command.name, Request.of(command.name, "BLOCK", "0")))
                        .as(command.name)
                        .isPositive());
    }

    private static List<String> keysByServer(List<String> call) {
        CommandArgs<String, String> arguments =
                new CommandArgs<>(StringCodec.UTF8).add("GETKEYS").addValues(call);
        return SERVER.dispatch(CommandType.COMMAND, new KeyListOutput<>(StringCodec.UTF8), arguments);
    }
}
