/** Scans the nodes for keys that are not where the layout would look. It writes nothing. */
@NullMarked
package io.shardring.verify;

import org.jspecify.annotations.NullMarked;
