/** The Redis protocol port. It adds no routing: each client is a session of the router. */
@NullMarked
package io.shardring.proxy;

import org.jspecify.annotations.NullMarked;
