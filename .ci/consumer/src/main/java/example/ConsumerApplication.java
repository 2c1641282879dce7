package example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Runs the checks and ends. It does not call {@code System.exit}, so a thread that outlives the context shows. */
@SpringBootApplication
public class ConsumerApplication {
    public static void main(String[] args) throws Exception {
        try (var context = SpringApplication.run(ConsumerApplication.class, args)) {
            context.getBean(Checks.class).run();
        }
    }
}
