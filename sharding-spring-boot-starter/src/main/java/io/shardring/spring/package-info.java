/** The ring as a Spring Data Redis connection factory. */
@NullMarked
package io.shardring.spring;

import org.jspecify.annotations.NullMarked;
