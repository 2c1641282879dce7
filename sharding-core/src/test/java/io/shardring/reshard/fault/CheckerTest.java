package io.shardring.reshard.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A call is {@code start-end VERB value@deadline outcome}, in seconds. A plus joins it to the pipeline before it. */
class CheckerTest {
    @ParameterizedTest(name = "{0}")
    @DisplayName("A history that one Redis could give is accepted")
    @CsvSource(delimiter = '|', textBlock = """
            calls in turn                   | 1-2 SET 5 OK; 3-4 INCR 6; 5-6 DEL 1; 7-8 GET null; 9-10 INCR 1
            overlapping calls, either order | 1-4 INCR 2; 2-3 INCR 1
            reads during a write            | 1-9 SET 5 OK; 2-3 GET null; 4-5 GET 5
            an unknown write never runs     | 1-2 SET 5 unknown; 3-4 GET null
            an unknown write runs late      | 1-2 SET 5 unknown; 3-4 SET 6 OK; 5-6 GET 6; 7-8 GET 5
            some unknown increments run     | 1-2 INCR unknown; 1-2 INCR unknown; 1-2 INCR unknown; 3-4 GET 2
            a pipeline in order             | 1-2 SET 5 OK; +1-2 INCR 6; +1-2 GET 6
            an increment keeps the deadline | 1-2 SET_PXAT 5@9 OK; 3-4 INCR 6; 5-6 PEXPIRETIME 9000; 10-11 GET null
            a key expires during a read     | 1-2 SET_PXAT 5@4 OK; 3-5 GET 5; 3-5 GET null
            a plain write clears a deadline | 1-2 SET_PXAT 5@6 OK; 3-4 SET 7 OK; 8-9 GET 7
            """)
    void acceptsPossibleHistories(String claim, String history) {
        assertThat(Checker.violations(parse("k", history))).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @DisplayName("A history that one Redis could not give is rejected")
    @CsvSource(delimiter = '|', textBlock = """
            a missed key                     | 1-2 SET 5 OK; 3-4 GET null
            a stale read                     | 1-2 SET 5 OK; 3-4 SET 6 OK; 5-6 GET 5
            a read from the future           | 1-2 GET 5; 3-4 SET 5 OK
            new and then old during a write  | 1-9 SET 5 OK; 2-3 GET 5; 4-5 GET null
            a lost increment                 | 1-3 INCR 1; 2-4 INCR 1
            a deleted key comes back         | 1-2 SET 5 OK; 3-4 DEL 1; 5-6 GET 5
            a call runs that said it had not | 1-2 SET 5 not-run; 3-4 GET 5
            an unknown write runs twice      | 1-2 INCR unknown; 3-4 GET 2
            an unknown write is undone       | 1-2 SET 5 unknown; 3-4 GET 5; 5-6 GET null
            an unknown write runs early      | 1-2 GET 5; 3-4 SET 5 unknown
            a pipeline out of order          | 1-2 INCR 2; +1-2 INCR 1
            a deadline is lost               | 1-2 SET_PXAT 5@9 OK; 3-4 PEXPIRETIME -1
            a deadline shifts                | 1-2 SET 5 OK; 3-4 PEXPIREAT 0@9 true; 5-6 PEXPIRETIME 9001
            a key expires early              | 1-2 SET_PXAT 5@9 OK; 3-4 GET null
            a key outlives its deadline      | 1-2 SET_PXAT 5@3 OK; 4-5 GET 5
            an expired key comes back        | 1-2 SET_PXAT 5@4 OK; 3-9 GET 5; +3-9 GET null; +3-9 GET 5
            an error in place of a reply     | 1-2 GET ERR
            """)
    void rejectsImpossibleHistories(String claim, String history) {
        assertThat(Checker.violations(parse("k", history))).hasSize(1);
    }

    @ParameterizedTest(name = "{0}")
    @DisplayName("A kill at 20, with a replica that had everything at 10, explains only so much")
    @CsvSource(delimiter = '|', textBlock = """
            a write in the window is undone      | owned   | 0 | 1-2 SET 5 OK; 11-12 SET 6 OK; 21-22 GET 5
            a write in the window is kept        | owned   | 0 | 1-2 SET 5 OK; 11-12 SET 6 OK; 21-22 GET 6
            only the last writes are undone      | owned   | 0 | 11-12 INCR 1; 13-14 INCR 2; 21-22 INCR 2
            an undone write is answered late     | owned   | 0 | 19-25 SET 5 OK; 26-27 GET null
            an older write is undone             | owned   | 1 | 1-2 SET 5 OK; 21-22 GET null
            a later write is undone              | owned   | 1 | 21-22 SET 5 OK; 23-24 GET null
            a write is undone before the kill    | owned   | 1 | 11-12 SET 5 OK; 13-14 GET null
            a write is undone after it was seen  | owned   | 1 | 11-12 SET 5 OK; 21-22 GET 5; 23-24 GET null
            another group's write is undone      | neither | 1 | 11-12 SET 5 OK; 21-22 GET null
            a deleted key comes back             | leaving | 1 | 1-2 SET 5 OK; 11-12 DEL 1; 21-22 GET null; 31-32 GET 5
            an expired key comes back            | leaving | 1 | 1-2 SET 5 OK; 11-12 SET_PXAT 6@15 OK; 21-22 GET 5
            a key deleted earlier comes back     | leaving | 1 | 1-2 SET 5 OK; 3-4 DEL 1; 21-22 GET 5
            a key comes back twice               | leaving | 1 | 1-2 SET 5 OK; 11-12 DEL 1; 21-22 DEL 1; 23-24 GET 5
            a key comes back after the move      | leaving | 1 | 1-2 SET 5 OK; 31-32 DEL 1; 33-34 GET 5
            the source's copy replaces a new one | leaving | 1 | 1-2 SET 5 OK; 11-12 SET 6 OK; 21-22 GET 5
            a moving key is lost                 | leaving | 1 | 1-2 SET 5 OK; 21-22 GET null
            """)
    void allowsOnlyWhatALaggingReplicaExplains(String claim, String key, int violations, String history) {
        Loss loss = new Loss("owned"::equals, nanos("10"), nanos("20"));

        assertThat(Checker.violations(parse(key, history), List.of(loss))).hasSize(violations);
    }

    @Test
    void keysAreJudgedApartAndTheWrongOneIsNamed() {
        List<Operation> history = new ArrayList<>(parse("right", "1-2 SET 5 OK; 5-6 GET 5"));
        history.addAll(parse("wrong", "3-4 GET 5"));

        assertThat(Checker.violations(history)).singleElement().asString().contains("key=wrong");
    }

    private static List<Operation> parse(String key, String history) {
        List<Operation> calls = new ArrayList<>();
        long pipeline = 0;
        for (String call : history.split("; ")) {
            pipeline += call.startsWith("+") ? 0 : 1;
            String[] words = call.split(" ");
            String[] times = words[0].split("-");
            String[] argument = ((words.length == 4 ? words[2] : "0") + "@0").split("@");
            calls.add(new Operation(
                    calls.size(),
                    pipeline,
                    key,
                    Verb.valueOf(words[1]),
                    new Entry(Long.valueOf(argument[0]), millis(argument[1])),
                    nanos(times[0]),
                    nanos(times[1]),
                    words[words.length - 1]));
        }
        return calls;
    }

    private static long nanos(String seconds) {
        return millis(seconds) * Clock.MILLISECOND;
    }

    private static long millis(String seconds) {
        return Long.parseLong(seconds) * 1000;
    }
}
