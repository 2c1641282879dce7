package io.shardring.settings;

import io.lettuce.core.SslVerifyMode;

/** One node after checking, with every default filled in. */
public record NodeConfig(String name, int weight, Address address, Credentials credentials, SslVerifyMode verifyPeer) {}
