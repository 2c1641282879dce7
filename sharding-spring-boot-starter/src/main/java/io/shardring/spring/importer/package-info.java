/** Turns other tools' descriptions of a fleet into settings that find its keys. Nothing here dials a server. */
@NullMarked
package io.shardring.spring.importer;

import org.jspecify.annotations.NullMarked;
