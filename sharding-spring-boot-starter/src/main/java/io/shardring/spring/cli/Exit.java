package io.shardring.spring.cli;

/** How a command ended. Scripts rely on the codes. */
enum Exit {
    OK(0),
    MISPLACED_KEYS(1),
    BAD_INPUT(2),
    INCOMPLETE_SCAN(3);

    final int code;

    Exit(int code) {
        this.code = code;
    }
}
