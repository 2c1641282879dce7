package io.shardring.spring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    @Test
    void leavesAnApplicationsOwnArgumentsToIt() {
        assertThat(CommandLine.handles(new String[] {"import", "codis"})).isTrue();
        assertThat(CommandLine.handles(new String[] {"--server.port=0", "import"}))
                .isFalse();
        assertThat(CommandLine.handles(new String[0])).isFalse();
    }

    @Test
    void printsHelpAsAResult() {
        assertThat(Run.of("--help").out()).contains("import", "compare", "Exit codes");
        assertThat(Run.of("import", "codis", "-h")).isEqualTo(new Run(0, ImportCommand.HELP, ""));
        assertThat(Run.of("help", "compare")).isEqualTo(new Run(0, CompareCommand.HELP, ""));
    }

    @Test
    void keepsNotesOutOfTheImportedSettings() {
        String pool = "alpha:\n  redis: true\n  backlog: 9\n  servers: [ '10.0.0.1:6379:1' ]\n";

        Run run = Run.piped(pool, "import", "twemproxy", "-", "--pool", "alpha");

        assertThat(run.code()).isZero();
        assertThat(run.out()).startsWith("sharding:").doesNotContain("backlog");
        assertThat(run.err()).contains("backlog does not carry over");
        assertThat(Run.piped(pool, "import", "--pool=alpha", "Twemproxy", "-")).isEqualTo(run);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            verify --sharding.redis.password:s3cret            | --sharding.redis.password... needs a value
            verify --sharding.redis.nodes:redis://:s3cret@host | --sharding.redis.nodes... needs a value
            verify --passwords3cret file                       | no option --password...
            verify --pw:s3cret file                            | no option --pw...
            verify redis://:s3cret@host                        | where a file is expected
            import cluster app:s3cret@host:6379                | where a file is expected
            compare --keys redis://:s3cret@host                | where a file is expected
            """)
    void doesNotRepeatAPasswordFromAMistypedArgument(String line, String cause) {
        Run run = Run.of(line.split(" "));

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).doesNotContain("s3cret").contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            export                         | Commands:
            import                         | Name a tool
            import cluster a b             | Name a tool
            import cluster no-such-file    | no-such-file: There is no such file
            import cluster .               | cannot be read
            import cluster - --pool a      | no option --pool
            import twemproxy - --pool      | --pool needs a value
            compare -n 3                   | two dashes
            compare 3 4                    | only options
            compare --to 3 --to 4          | more than once
            compare --nodes 0              | from 1 to 1,024
            compare --nodes 1024           | --to: That makes 1025 nodes
            compare --nodes a,a            | a is listed twice
            compare --nodes a=0            | Node 1 cannot be read
            compare --ids 9-1              | --ids: Write
            compare --keys -               | standard input: It has no keys
            """)
    void saysWhatIsWrongWithBadInput(String line, String cause) {
        Run run = Run.of(line.split(" "));

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(cause);
    }
}
