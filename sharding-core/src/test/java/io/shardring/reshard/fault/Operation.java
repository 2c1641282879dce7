package io.shardring.reshard.fault;

/**
 * One call in a history. Times are those of {@link Clock}.
 *
 * @param id unique, and rising within a pipeline
 * @param pipeline shared by calls that one thread sent without waiting, which must take effect in that order
 * @param outcome the reply, or one of the constants
 */
record Operation(long id, long pipeline, String key, Verb verb, Entry argument, long start, long end, String outcome) {
    /** It failed and may have run, or its process died. It can take effect at any later time, or never. */
    static final String UNKNOWN = "unknown";

    /** It failed, and said that it had not run. */
    static final String NOT_RUN = "not-run";

    Operation ended(long time, String how) {
        return new Operation(id, pipeline, key, verb, argument, start, time, how);
    }

    boolean isAnswered() {
        return !outcome.equals(UNKNOWN) && !outcome.equals(NOT_RUN);
    }

    boolean mayHaveWritten() {
        return outcome.equals(UNKNOWN) && verb.writes();
    }
}
