package io.shardring.reshard;

import io.shardring.node.Caller;
import io.shardring.node.Loop;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.settings.NodeConfig;

/** A server that takes part in a reshard, as preflight sees it: with calls that block. */
record Server(NodeConfig config, Caller probe, Loop loop) {

    String name() {
        return config.name();
    }

    Reply call(Request request) {
        return loop.await(() -> probe.call(request));
    }

    Reply ask(Object... command) {
        return call(Request.of(command));
    }

    @Override
    public String toString() {
        return config.toString();
    }
}
