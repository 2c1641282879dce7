package io.shardring.reshard.fault;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.async.RedisAsyncCommands;

/** The workload's commands: how each is sent, and what one ideal Redis does with it. */
enum Verb {
    GET,
    SET,
    SET_PXAT,
    DEL,
    INCR,
    PEXPIREAT,
    PEXPIRETIME;

    RedisFuture<?> send(RedisAsyncCommands<String, String> redis, String key, Entry argument) {
        return switch (this) {
            case GET -> redis.get(key);
            case SET -> redis.set(key, argument.value().toString());
            case SET_PXAT -> redis.set(key, argument.value().toString(), SetArgs.Builder.pxAt(argument.deadline()));
            case DEL -> redis.del(key);
            case INCR -> redis.incr(key);
            case PEXPIREAT -> redis.pexpireat(key, argument.deadline());
            case PEXPIRETIME -> redis.pexpiretime(key);
        };
    }

    Entry effect(Entry before, Entry argument) {
        return switch (this) {
            case GET, PEXPIRETIME -> before;
            case SET -> new Entry(argument.value(), Entry.NEVER);
            case SET_PXAT -> argument;
            case DEL -> Entry.ABSENT;
            case INCR ->
                before.exists() ? new Entry(before.value() + 1, before.deadline()) : new Entry(1L, Entry.NEVER);
            case PEXPIREAT -> before.exists() ? new Entry(before.value(), argument.deadline()) : before;
        };
    }

    /** As Lettuce's result prints. */
    String reply(Entry before) {
        return String.valueOf(
                switch (this) {
                    case GET -> before.value();
                    case SET, SET_PXAT -> "OK";
                    case DEL -> before.exists() ? 1 : 0;
                    case INCR -> effect(before, before).value();
                    case PEXPIREAT -> before.exists();
                    case PEXPIRETIME -> before.deadline();
                });
    }

    boolean writes() {
        return this != GET && this != PEXPIRETIME;
    }
}
