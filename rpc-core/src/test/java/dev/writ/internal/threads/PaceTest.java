package dev.writ.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long MICROS = 1000;
  private static final int SMALL = 50;

  private final Pace pace = new Pace();

  /** Plays 100,000 runs, of which every so many takes long. */
  private double shareInline(int every, long slowMicros, int bytes) {
    int inline = 0;
    for (int run = 1; run <= 100_000; run++) {
      inline += pace.isQuick(bytes) ? 1 : 0;
      pace.ran((run % every == 0 ? slowMicros : 5) * MICROS, bytes);
    }
    return inline / 100_000.0;
  }

  @Test
  void aRarePauseChangesNothing() {
    assertThat(shareInline(5000, 50_000, SMALL)).isOne();
  }

  @Test
  void aMethodThatOftenBlocksGoesToThePoolUntilItIsQuickAgain() {
    assertThat(shareInline(100, 2000, SMALL)).isLessThan(0.01);
    assertThat(shareInline(Integer.MAX_VALUE, 0, SMALL)).isBetween(0.95, 0.999);
  }

  @Test
  void aMethodThatIsAlwaysALittleSlowGoesToThePool() {
    assertThat(shareInline(1, 200, SMALL)).isLessThan(0.001);
  }

  @Test
  void aLargeMessageMayTakeLongerButAHugeOneGoesToThePool() {
    assertThat(shareInline(1, 600, 1 << 20)).isOne();
    assertThat(pace.isQuick(32 << 20)).isFalse();
  }
}
