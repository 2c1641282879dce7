/** The ring as this instance knows it: its nodes, who owns which key, and the keys it keeps for itself. Not public API. */
@NullMarked
package io.shardring.ring;

import org.jspecify.annotations.NullMarked;
