package io.shardring.placement;

/** Gives a hash to the entry at its remainder: modulo, twemproxy's modula, and slots. */
final class ResidueTable implements Table {
    private final int[] owners;

    ResidueTable(int[] owners) {
        this.owners = owners;
    }

    @Override
    public int owner(long hash) {
        return hash == Hasher.NONE ? -1 : owners[(int) (hash % owners.length)];
    }

    @Override
    public double position(long hash) {
        return (hash % owners.length + 0.5) / owners.length;
    }

    @Override
    public int ownerAt(double position) {
        return owners[Math.min(owners.length - 1, (int) (position * owners.length))];
    }

    @Override
    public double[] shares(int members) {
        double[] shares = new double[members];
        for (int owner : owners) {
            shares[owner] += 1.0 / owners.length;
        }
        return shares;
    }
}
