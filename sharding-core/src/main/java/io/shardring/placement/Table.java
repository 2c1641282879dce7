package io.shardring.placement;

/** Finds the member for a hash. To be drawn, it lays all hashes out in a line from 0 to 1. */
interface Table {
    /** The member's index, or -1 if none has this hash. */
    int owner(long hash);

    double position(long hash);

    int ownerAt(double position);

    /** How much of the line each of so many members has. */
    double[] shares(int members);
}
