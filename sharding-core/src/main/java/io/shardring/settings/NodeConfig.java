package io.shardring.settings;

import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.SslVerifyMode;
import org.jspecify.annotations.Nullable;

/**
 * One node after checking, with every default filled in.
 *
 * @param provider asked at every login in place of the credentials, if there is one
 */
public record NodeConfig(
        Seat seat,
        Address address,
        Credentials credentials,
        Credentials sentinelCredentials,
        @Nullable RedisCredentialsProvider provider,
        SslVerifyMode verifyPeer) {

    public String name() {
        return seat.name();
    }

    public int weight() {
        return seat.weight();
    }

    /** The same node, to be dialled with no credentials at all. */
    public NodeConfig anonymous() {
        return new NodeConfig(seat, address, Credentials.NONE, Credentials.NONE, null, verifyPeer);
    }

    /** One of its group's Sentinels, as a server to dial. */
    public NodeConfig sentinel(Address.Server sentinel) {
        return new NodeConfig(seat, sentinel, sentinelCredentials, Credentials.NONE, null, verifyPeer);
    }

    /** As a sentence starts that is about this node. */
    @Override
    public String toString() {
        return "Node \"" + name() + "\" (" + address.url() + ")";
    }
}
