package io.shardring.sample.profiles;

import io.lettuce.core.RedisException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.sample.local.ServerStartException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Runs one load or growth at a time, and sends each line of its report to the client and the console as it comes. */
@RestController
class JobController {
    private static final int MAX_COUNT = 1_000_000;

    private final BulkLoad load;
    private final Growth growth;
    private final Semaphore turn = new Semaphore(1);

    JobController(BulkLoad load, Growth growth) {
        this.load = load;
        this.growth = growth;
    }

    @PostMapping("/load")
    void load(@RequestParam(defaultValue = "100000") String count, HttpServletResponse response) throws IOException {
        int profiles = checked(count);
        alone("load", report -> load.run(profiles, report), response);
    }

    /** It starts a process, so it needs a content type that a page on another site cannot send. */
    @PostMapping(path = "/grow", consumes = MediaType.APPLICATION_JSON_VALUE)
    void grow(@RequestParam(defaultValue = "100000") String count, HttpServletResponse response) throws IOException {
        int profiles = checked(count);
        alone("growth", report -> growth.run(profiles, report), response);
    }

    private void alone(String name, Consumer<Consumer<String>> job, HttpServletResponse response) throws IOException {
        if (!turn.tryAcquire()) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "A load or a growth is running. Wait until it has finished.");
        }
        try {
            stream(name, job, response);
        } finally {
            turn.release();
        }
    }

    private static void stream(String name, Consumer<Consumer<String>> job, HttpServletResponse response)
            throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        PrintWriter client = response.getWriter();
        Consumer<String> report = line -> {
            System.out.println(line);
            client.println(line);
            client.flush();
        };
        try {
            job.accept(report);
        } catch (DataAccessException | RedisException | ServerStartException e) {
            // This has no effect once a line has been sent, so the failure is also the report's last line.
            response.setStatus(
                    (e instanceof ReshardRefusedException ? HttpStatus.CONFLICT : HttpStatus.SERVICE_UNAVAILABLE)
                            .value());
            report.accept("The " + name + " failed: " + ErrorResponses.describe(e));
        }
    }

    private static int checked(String count) {
        int number = count.matches("[0-9]{1,9}") ? Integer.parseInt(count) : 0;
        if (number < 1 || number > MAX_COUNT) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "\"count\" must be a whole number from 1 to " + MAX_COUNT + ".");
        }
        return number;
    }
}
