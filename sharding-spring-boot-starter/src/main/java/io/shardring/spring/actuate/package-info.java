/** Shows the ring through Actuator. */
@NullMarked
package io.shardring.spring.actuate;

import org.jspecify.annotations.NullMarked;
