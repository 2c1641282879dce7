package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.RingApp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.PatternTopic;
import org.springframework.data.redis.listener.ReactiveRedisMessageListenerContainer;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer.StreamMessageListenerContainerOptions;
import org.springframework.data.redis.stream.Subscription;

class ListenerContainerTest {
    @RegisterExtension
    static final RingApp APP = new RingApp();

    private final Queue<String> received = new ConcurrentLinkedQueue<>();

    @Test
    void theMessageContainerGetsEachMessageOnceByChannelAndByPattern() throws Exception {
        List<String> channels = APP.keyOnEachNode("news.");
        Queue<String> byPattern = new ConcurrentLinkedQueue<>();
        RedisMessageListenerContainer container = new RedisMessageListenerContainer();
        container.setConnectionFactory(APP.factory());
        container.addMessageListener(
                (message, pattern) -> received.add(new String(message.getBody())),
                channels.stream().map(ChannelTopic::of).toList());
        container.afterPropertiesSet();
        container.start();
        try {
            container.addMessageListener(
                    (message, pattern) -> byPattern.add(new String(message.getBody())), PatternTopic.of("news.*"));

            channels.forEach(channel -> APP.redis().convertAndSend(channel, channel));

            assertArriveOnce(received, channels);
            assertArriveOnce(byPattern, channels);
        } finally {
            container.destroy();
        }
        await().until(() -> APP.redis().convertAndSend(channels.get(0), "unheard") == 0);
    }

    @Test
    void theReactiveContainerGetsEachMessageOnce() {
        List<String> channels = APP.keyOnEachNode("alerts.");
        ReactiveRedisMessageListenerContainer container = new ReactiveRedisMessageListenerContainer(APP.factory());
        try {
            container
                    .receiveLater(PatternTopic.of("alerts.*"))
                    .block()
                    .subscribe(message -> received.add(message.getMessage()), closed -> {});

            channels.forEach(
                    channel -> APP.reactive().convertAndSend(channel, channel).block());

            assertArriveOnce(received, channels);
        } finally {
            container.destroy();
        }
    }

    @Test
    void theStreamContainerReadsStreamsOnEveryNodeAloneAndInAGroup() {
        List<String> streams = APP.keyOnEachNode("stream:");
        var container = StreamMessageListenerContainer.create(
                APP.factory(),
                StreamMessageListenerContainerOptions.builder()
                        .pollTimeout(Duration.ofMillis(100))
                        .build());
        List<Subscription> subscriptions = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (String stream : streams) {
            APP.redis().opsForStream().createGroup(stream, "group");
            subscriptions.add(container.receive(
                    StreamOffset.fromStart(stream),
                    record -> received.add("alone " + record.getValue().get("from"))));
            subscriptions.add(container.receiveAutoAck(
                    Consumer.from("group", "worker"),
                    StreamOffset.create(stream, ReadOffset.lastConsumed()),
                    record -> received.add("group " + record.getValue().get("from"))));
            expected.addAll(List.of("alone " + stream, "group " + stream));
        }
        container.start();
        try {
            await().until(() -> subscriptions.stream().allMatch(Subscription::isActive));

            streams.forEach(stream -> APP.redis().opsForStream().add(stream, Map.of("from", stream)));

            assertArriveOnce(received, expected);
        } finally {
            container.stop();
        }
    }

    private static void assertArriveOnce(Queue<String> messages, List<String> expected) {
        await().during(Duration.ofMillis(200))
                .untilAsserted(() -> assertThat(messages).containsExactlyInAnyOrderElementsOf(expected));
    }
}
