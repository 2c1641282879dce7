package io.shardring.reshard.fault;

import java.util.function.Predicate;

/**
 * What the kill of one primary may undo. Its window runs from {@code since} to {@code killed}. Times are those of
 * {@link Clock}.
 *
 * @param owned the group's keys, which at the kill may go back to a state that they had in the window
 * @param since the replica had every write that was answered before this
 */
record Loss(Predicate<String> owned, long since, long killed) {}
