package io.shardring.lettuce;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.pubsub.PubSubEndpoint;
import io.lettuce.core.pubsub.RedisPubSubListener;
import io.lettuce.core.resource.ClientResources;
import io.shardring.resp.Reply;
import java.util.List;

/** Gives a session's messages to Lettuce's listeners, one at a time. It is never connected to a socket. */
final class MessageEndpoint<K, V> extends PubSubEndpoint<K, V> {
    private static final System.Logger LOG = System.getLogger(MessageEndpoint.class.getName());

    private final RedisCodec<K, V> codec;

    MessageEndpoint(ClientOptions options, ClientResources resources, RedisCodec<K, V> codec) {
        super(options, resources);
        this.codec = codec;
    }

    void deliver(Reply message) {
        List<Reply> fields = message.elements();
        if (fields.get(1).isNull()) {
            return;
        }
        for (RedisPubSubListener<K, V> listener : getListeners()) {
            try {
                notify(listener, fields);
            } catch (RuntimeException | Error e) {
                LOG.log(System.Logger.Level.WARNING, "A message listener failed", e);
            }
        }
    }

    private void notify(RedisPubSubListener<K, V> listener, List<Reply> fields) {
        K topic = codec.decodeKey(fields.get(1).bytes().buffer());
        Reply last = fields.get(fields.size() - 1);
        switch (fields.get(0).text()) {
            case "message" -> listener.message(topic, body(last));
            case "pmessage" ->
                listener.message(topic, codec.decodeKey(fields.get(2).bytes().buffer()), body(last));
            case "smessage" -> listener.smessage(topic, body(last));
            case "subscribe" -> listener.subscribed(topic, last.integer());
            case "psubscribe" -> listener.psubscribed(topic, last.integer());
            case "ssubscribe" -> listener.ssubscribed(topic, last.integer());
            case "unsubscribe" -> listener.unsubscribed(topic, last.integer());
            case "punsubscribe" -> listener.punsubscribed(topic, last.integer());
            default -> listener.sunsubscribed(topic, last.integer());
        }
    }

    private V body(Reply body) {
        return codec.decodeValue(body.bytes().buffer());
    }
}
