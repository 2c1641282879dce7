package io.shardring.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The whole system over HTTP, started with no settings. */
class ProfileServiceTest {
    private static RunningSample sample;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        sample = new RunningSample(directory, Map.of());
    }

    @AfterAll
    static void stop() {
        sample.close();
    }

    @Test
    void theEndpointShowsThreeNodesOnLoopback() {
        JsonNode nodes = sample.get("/actuator/shardring").path("nodes");

        assertThat(nodes.findValuesAsString("name")).containsExactly("a", "b", "c");
        assertThat(nodes.findValuesAsString("status")).containsOnly("UP");
        assertThat(nodes.findValuesAsString("address")).allMatch(address -> address.contains("127.0.0.1:"));
        assertThat(sample.get("/actuator/health").path("status").asString()).isEqualTo("UP");
    }

    @Test
    void aProfileIsSavedReplacedAndDeleted() {
        sample.send("PUT", "/users/zoe", "{\"name\": \"Zoë 李 <b>%s\", \"city\": \"007\"}");
        assertThat(sample.get("/users/zoe").path("name").asString()).isEqualTo("Zoë 李 <b>%s");
        assertThat(sample.get("/users/zoe").path("city").asString()).isEqualTo("007");

        sample.send("PUT", "/users/zoe", "{\"name\": \"Zoe\"}");
        assertThat(sample.get("/users/zoe").path("city").asString()).isEmpty();

        assertThat(sample.send("DELETE", "/users/zoe").statusCode()).isEqualTo(204);
        assertThat(sample.send("GET", "/users/zoe").statusCode()).isEqualTo(404);
    }

    @Test
    void aSummaryIsCachedUntilItsProfileChanges() {
        sample.send("PUT", "/users/ada", "{\"name\": \"Ada\"}");
        JsonNode first = sample.get("/users/ada/summary");
        assertThat(sample.get("/users/ada/summary")).isEqualTo(first);

        sample.send("PUT", "/users/ada", "{\"name\": \"Ada\", \"city\": \"London\"}");
        assertThat(sample.get("/users/ada/summary").path("text").asString()).isEqualTo("Ada from London");

        sample.send("DELETE", "/users/ada");
        assertThat(sample.send("GET", "/users/ada/summary").statusCode()).isEqualTo(404);
    }

    @Test
    void aBulkLoadReportsProgressAndSpreadsKeysOverEveryNode() {
        sample.send("PUT", "/users/7", "{\"name\": \"Before the load\"}");
        sample.get("/users/7/summary");

        String report = sample.send("POST", "/load?count=2500").body();

        assertThat(report).contains("Loaded 1,000 of 2,500", "Loaded 2,500 of 2,500");
        List<Integer> keysOnEachNode = Pattern.compile("(?m)^  [abc] +([0-9]+) ")
                .matcher(report)
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
        assertThat(keysOnEachNode).as(report).hasSize(3).allMatch(keys -> keys > 700);
        assertThat(sample.get("/users/2500").path("name").asString()).isEqualTo("User 2500");
        assertThat(sample.send("GET", "/users/2501").statusCode()).isEqualTo(404);
        assertThat(sample.get("/users/7/summary").path("text").asString()).startsWith("User 7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET    | /users/nobody           | ''                         | 404 | has no profile
            DELETE | /users/nobody           | ''                         | 404 | has no profile
            GET    | /users/a%20b            | ''                         | 400 | An id has
            PUT    | /users/a:b              | {"name": "A"}              | 400 | An id has
            PUT    | /users/bad              | ''                         | 400 | must be a JSON object
            PUT    | /users/bad              | {"name":                   | 400 | must be a JSON object
            PUT    | /users/bad              | {"name": ["A"]}            | 400 | must be a JSON object
            PUT    | /users/bad              | {"name": "A", "ctiy": "B"} | 400 | must be a JSON object
            PUT    | /users/bad              | {"city": "Oslo"}           | 400 | needs a
            PUT    | /users/bad              | {"name": " "}              | 400 | needs a
            POST   | /load?count=0           | ''                         | 400 | from 1 to 1000000
            POST   | /load?count=1000001     | ''                         | 400 | from 1 to 1000000
            POST   | /load?count=99999999999 | ''                         | 400 | from 1 to 1000000
            POST   | /load?count=many        | ''                         | 400 | from 1 to 1000000
            POST   | /grow?count=0           | ''                         | 400 | from 1 to 1000000
            GET    | /load                   | ''                         | 405 | not supported
            """)
    void badInputIsRefusedWithAReason(String method, String path, String body, int status, String reason) {
        HttpResponse<String> response = sample.send(method, path, body);

        assertThat(response.body()).contains(reason);
        assertThat(response.statusCode()).isEqualTo(status);
    }

    @Test
    void anOverlongFieldIsRefusedAndNotSaved() {
        HttpResponse<String> response = sample.send("PUT", "/users/long", "{\"name\": \"" + "x".repeat(201) + "\"}");

        assertThat(response.body()).contains("at most 200 characters");
        assertThat(sample.send("GET", "/users/long").statusCode()).isEqualTo(404);
    }
}
