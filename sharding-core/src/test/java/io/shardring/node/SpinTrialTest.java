package io.shardring.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpinTrialTest {
    private final SpinTrial trial = new SpinTrial();
    private final Random noise = new Random(9);

    /** The part of so many windows in which it spins, if that multiplies the rate and the CPU time of a call so. */
    private double spinning(int windows, double rate, double gain, double cpuRise) {
        int spun = 0;
        for (int i = 0; i < windows; i++) {
            boolean spins = trial.spins();
            spun += spins ? 1 : 0;
            trial.measured(rate * (spins ? gain : 1) * noise.nextDouble(0.98, 1.02), spins ? cpuRise : 1);
        }
        return (double) spun / windows;
    }

    @ParameterizedTest
    @CsvSource({"1.5, 1", "1.5, 1.7"})
    void itSpinsWhileThatGivesMoreCallsThanItCosts(double gain, double cpuRise) {
        assertThat(spinning(1000, 10_000, gain, cpuRise)).isGreaterThan(0.95);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 3", "1.3, 1.8", "1.3, 4", "0.15, 1"})
    void itHardlySpinsAtASteadyRateOrAtACostOrBesideBusyThreads(double gain, double cpuRise) {
        assertThat(spinning(2000, 10_000, gain, cpuRise)).isLessThan(0.015);
    }

    @Test
    void itStopsAtOnceWhenSpinningStartsToHurt() {
        spinning(500, 10_000, 1.5, 1);

        assertThat(spinning(100, 10_000, 0.15, 1)).isLessThan(0.08);
    }
}
