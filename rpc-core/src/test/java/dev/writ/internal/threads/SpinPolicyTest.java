package dev.writ.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpinPolicyTest {
  private long now;
  private final SpinPolicy policy = new SpinPolicy(() -> now += 100);

  private long hitsIn(int waits, long answerNanos) {
    return IntStream.range(0, waits)
        .filter(wait -> policy.await(now, now + answerNanos, moment -> now >= moment))
        .count();
  }

  @Test
  void quickAnswersAreSpunForThoughOneIsLate() {
    assertThat(hitsIn(100, 2000)).isEqualTo(100);
    assertThat(hitsIn(1, 1_000_000)).isZero();
    assertThat(hitsIn(100, 2000)).isEqualTo(100);
  }

  @Test
  void aPeerThatCannotAnswerCostsLittleAndIsNoticedWhenItCan() {
    assertThat(hitsIn(100_000, 1_000_000)).isZero();
    assertThat(now / 100_000).as("nanoseconds spun for each wait").isLessThan(20);
    assertThat(hitsIn(1000, 2000)).isGreaterThan(480);
  }
}
