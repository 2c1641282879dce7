package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.springframework.data.redis.core.ReactiveRedisTemplate;
import org.springframework.data.redis.core.ReactiveValueOperations;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext;
import org.springframework.data.redis.serializer.RedisSerializer;
import reactor.core.publisher.Flux;

/** Reactive reads of JSON documents. Parsing them is most of the work, and is done by the thread that delivers the reply. */
final class DocumentLoad {
    private static final int ORDERS = 1_000;
    private static final int LINES = 100;
    private static final int IN_FLIGHT = 256;

    private DocumentLoad() {}

    record Order(int id, List<Line> lines) {}

    record Line(String product, int quantity, double price) {}

    static Load orders(TemplateStore store) {
        ReactiveValueOperations<String, Order> redis = new ReactiveRedisTemplate<>(
                        store.reactive().getConnectionFactory(),
                        RedisSerializationContext.<String, Order>newSerializationContext(RedisSerializer.string())
                                .value(new JacksonJsonRedisSerializer<>(Order.class))
                                .build())
                .opsForValue();
        List<Order> orders =
                IntStream.range(0, ORDERS).mapToObj(DocumentLoad::order).toList();
        Flux.fromIterable(orders)
                .flatMap(order -> redis.set("order:" + order.id(), order))
                .blockLast();
        return new ReactiveLoad(IN_FLIGHT, () -> {
            Order order = orders.get(ThreadLocalRandom.current().nextInt(ORDERS));
            return redis.get("order:" + order.id()).single().doOnNext(read -> check(order, read));
        });
    }

    private static Order order(int id) {
        return new Order(
                id,
                IntStream.range(0, LINES)
                        .mapToObj(line -> new Line("product-" + id + "-" + line, line + 1, line / 4.0))
                        .toList());
    }
}
