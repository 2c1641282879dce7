package io.shardring.reshard.fault;

import java.util.function.Predicate;

/**
 * What the kill of one primary may undo. Its window runs from {@code since} to {@code killed}. Times are those of
 * {@link Clock}.
 *
 * @param owned the group's keys, which at the kill may go back to a state that they had in the window
 * @param formerlyOwned its keys before the move. One that is leaving may come back once in such a state, if it is gone.
 * @param since the replica had every write that was answered before this
 * @param stable the move was over by then, and no key comes back later
 */
record Loss(Predicate<String> owned, Predicate<String> formerlyOwned, long since, long killed, long stable) {}
