package io.shardring.sample.profiles;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Runs one bulk load at a time, and sends each line of its report to the client and the console as it comes. */
@RestController
class BulkLoadController {
    private static final int MAX_COUNT = 1_000_000;

    private final BulkLoad load;
    private final Semaphore turn = new Semaphore(1);

    BulkLoadController(BulkLoad load) {
        this.load = load;
    }

    @PostMapping("/load")
    void load(@RequestParam(defaultValue = "100000") String count, HttpServletResponse response) throws IOException {
        int profiles = checked(count);
        if (!turn.tryAcquire()) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "A load is running. Wait until it has finished.");
        }
        try {
            stream(profiles, response);
        } finally {
            turn.release();
        }
    }

    private void stream(int profiles, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        PrintWriter client = response.getWriter();
        Consumer<String> report = line -> {
            System.out.println(line);
            client.println(line);
            client.flush();
        };
        try {
            load.run(profiles, report);
        } catch (DataAccessException e) {
            // This has no effect once a line has been sent, so the failure is also the report's last line.
            response.setStatus(HttpStatus.SERVICE_UNAVAILABLE.value());
            report.accept("The load failed: " + ErrorResponses.describe(e));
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
