/**
 * Moves keys between nodes while they are in use. Not public API.
 *
 * <p>It rests on two things. After the fence, a moving key's old copy can disappear but cannot change. And a copy is
 * installed only under a claim, which is made before the copy is taken and deleted before any user's command runs on the
 * destination. So no copy can arrive after a user's command, and a key that is on both nodes is the same on both. No
 * step depends on a timeout, and any number of instances may do this at once.
 */
@NullMarked
package io.shardring.move;

import org.jspecify.annotations.NullMarked;
