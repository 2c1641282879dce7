package io.shardring.settings;

import io.lettuce.core.SslVerifyMode;

/** One node after checking, with every default filled in. */
public record NodeConfig(String name, int weight, Address address, Credentials credentials, SslVerifyMode verifyPeer) {

    /** As a sentence starts that is about this node. */
    @Override
    public String toString() {
        return "Node \"" + name + "\" (" + address.url() + ")";
    }
}
