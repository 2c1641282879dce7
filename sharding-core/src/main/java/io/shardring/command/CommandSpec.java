package io.shardring.command;

/**
 * One row of the command table.
 *
 * @param name in upper case; a subcommand follows after a space
 * @param readOnly whether it leaves its keys as they are
 * @param note for a refused command, the cause and the cure
 */
public record CommandSpec(String name, Kind kind, KeyFinder keys, boolean readOnly, String note) {}
