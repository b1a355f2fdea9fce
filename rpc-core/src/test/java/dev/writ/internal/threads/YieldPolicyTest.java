package dev.writ.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Plays a second of waits on a made-up host, to see what share of it goes to yielding. */
class YieldPolicyTest {
  private static final long MICROS = 1000;
  private static final long SECOND = 1_000_000 * MICROS;

  private long now;
  private long yieldTakes = MICROS;
  private long everyThirdYieldTakes;
  private long yields;
  private long yielded;

  private final YieldPolicy callers = new YieldPolicy(true, YieldPolicy.IN_TIME, this::yieldCore);
  private final YieldPolicy servants = new YieldPolicy(false, YieldPolicy.IN_TIME, this::yieldCore);

  private long yieldCore() {
    long takes = ++yields % 3 == 0 ? Math.max(yieldTakes, everyThirdYieldTakes) : yieldTakes;
    yielded += takes;
    now += takes;
    return now;
  }

  private double shareYielding(YieldPolicy yieldPolicy, long waitMicros, long gapMicros) {
    yielded = 0;
    long begin = now;
    while (now < begin + SECOND) {
      long readyAt = now + waitMicros * MICROS;
      yieldPolicy.await(now, readyAt, moment -> now >= moment);
      now = Math.max(now, readyAt) + gapMicros * MICROS;
    }
    return (double) yielded / (now - begin);
  }

  @Test
  void quickRepliesAreWaitedFor() {
    assertThat(shareYielding(callers, 20, 0)).isGreaterThan(0.99);
  }

  @Test
  void rareWaitsBurnNothing() {
    assertThat(shareYielding(callers, 20, 1000)).isLessThan(0.001);
  }

  @Test
  void rareBurstsOfWaitsBurnNothing() {
    for (int call = 0; call < 1000; call++) {
      for (int wait = 0; wait < 3; wait++) {
        servants.await(now, null, unused -> false);
        now += 50 * MICROS;
      }
      now += 850 * MICROS;
    }
    assertThat(yielded).isZero();
  }

  @Test
  void aServerWaitsForAQuickClientButNotForASlowOne() {
    YieldPolicy server = new YieldPolicy(false, YieldPolicy.IN_TIME_FOR_SERVER, this::yieldCore);
    assertThat(shareYielding(server, 10, 0)).isGreaterThan(0.99);
    assertThat(shareYielding(server, 60, 0)).isLessThan(0.04);
  }

  @Test
  void slowRepliesBurnLittle() {
    assertThat(shareYielding(callers, 400, 0)).isLessThan(0.04);
  }

  @Test
  void onABusyHostFewSlicesAreLostAndYieldingResumesAfterwards() {
    yieldTakes = 3000 * MICROS;
    assertThat(shareYielding(callers, 20, 0)).isLessThan(0.03);

    yieldTakes = MICROS;
    shareYielding(callers, 20, 0);
    assertThat(shareYielding(callers, 20, 0)).isGreaterThan(0.99);
  }

  @Test
  void amongAFewCallersServantsGoOnYielding() {
    yieldTakes = 20 * MICROS;
    everyThirdYieldTakes = 50 * MICROS;
    assertThat(shareYielding(servants, 20, 0)).isGreaterThan(0.99);
  }

  @Test
  void inACrowdCallersTakeTurnsWhileServantsPark() {
    yieldTakes = 100 * MICROS;
    assertThat(shareYielding(callers, 200, 0)).isGreaterThan(0.99);
    assertThat(shareYielding(servants, 20, 0)).isLessThan(0.03);
  }
}
