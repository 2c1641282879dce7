package io.shardring.node;

import org.jspecify.annotations.Nullable;

/**
 * Finds out whether spinning pays, by now and then trying the other way for one window. It pays if it gives clearly more
 * calls a second, and the CPU time of each rises by no more than their number. The longer a verdict has held, the rarer
 * the trials.
 */
final class SpinTrial {
    private static final double MIN_GAIN = 1.08;

    /** The CPU clock counts in steps of a fifth of a window. */
    private static final double CPU_NOISE = 1.25;

    private static final int MIN_PAUSE = 2;

    /** Spinning that no longer pays costs more than a gain that is missed, so it is questioned sooner. */
    private static final int MAX_PAUSE_SPINNING = 32;

    private static final int MAX_PAUSE_SLEEPING = 128;

    private boolean pays;
    private int pause = MIN_PAUSE;
    private int windowsLeft = MIN_PAUSE;
    private double rateAtVerdict;

    /** The window before the trial that is under way, or null if none is. */
    private @Nullable Window before;

    private record Window(double rate, double cpuPerCall) {}

    /** Whether to spin in the next window. */
    boolean spins() {
        return pays == (before == null);
    }

    void measured(double rate, double cpuPerCall) {
        Window window = new Window(rate, cpuPerCall);
        if (before != null) {
            decide(pays ? before : window, pays ? window : before);
        } else if (--windowsLeft <= 0 || rate > 2 * rateAtVerdict || 2 * rate < rateAtVerdict) {
            before = window;
        }
    }

    /** The load has stopped, so the trial under way shows nothing. */
    void interrupted() {
        before = null;
    }

    private void decide(Window spinning, Window sleeping) {
        boolean paid = pays;
        double gain = spinning.rate / sleeping.rate;
        pays = gain > MIN_GAIN && spinning.cpuPerCall / sleeping.cpuPerCall <= gain * CPU_NOISE;
        pause = pays != paid ? MIN_PAUSE : Math.min(2 * pause, pays ? MAX_PAUSE_SPINNING : MAX_PAUSE_SLEEPING);
        windowsLeft = pause;
        rateAtVerdict = (pays ? spinning : sleeping).rate;
        before = null;
    }
}
