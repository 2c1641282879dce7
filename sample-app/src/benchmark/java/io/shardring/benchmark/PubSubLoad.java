package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;

/** Each thread publishes on a channel of its own, and waits until a listener container has delivered the message. */
final class PubSubLoad implements Load {
    private static final int THREADS = 16;

    private final StringRedisTemplate redis;
    private final int bytes;
    private final RedisMessageListenerContainer container = new RedisMessageListenerContainer();
    private final List<Channel> channels = new ArrayList<>();

    PubSubLoad(TemplateStore store, int bytes) {
        this.redis = store.redis();
        this.bytes = bytes;
        container.setConnectionFactory(redis.getRequiredConnectionFactory());
        // The default starts a thread for every message, which would be all that is measured.
        container.setTaskExecutor(new SyncTaskExecutor());
        for (int i = 0; i < THREADS; i++) {
            Channel channel = new Channel("channel:" + i);
            channels.add(channel);
            container.addMessageListener(
                    (message, pattern) -> channel.inbox.add(new String(message.getBody(), UTF_8)),
                    new ChannelTopic(channel.name));
        }
        container.afterPropertiesSet();
        container.start();
    }

    @Override
    public Measurement measure(Duration duration) {
        return new ThreadLoad(THREADS, 1, thread -> roundTrip(channels.get(thread))).measure(duration);
    }

    /** Messages are numbered, so one that arrives twice fails the next check. */
    private void roundTrip(Channel channel) {
        String message = Dataset.padded(channel.name + ":" + channel.sent++, bytes);
        redis.convertAndSend(channel.name, message);
        try {
            Load.check(message, channel.inbox.poll(30, TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void release() {
        container.stop();
    }

    private static final class Channel {
        final String name;
        final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
        long sent;

        Channel(String name) {
            this.name = name;
        }
    }
}
