package io.shardring.node;

import io.shardring.resp.Reply;
import io.shardring.resp.Request;

/** Asks a server whether it is a replica. It uses {@code HELLO}, because ACLs often forbid {@code ROLE} and {@code INFO}. */
public final class Role {
    public static final Request ASK = Request.of("HELLO");

    private Role() {}

    public static boolean isReplica(Reply hello) {
        return !hello.isError() && hello.field("role").text().equals("replica");
    }
}
