package dev.writ.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private final Backoff backoff = new Backoff();

  @Test
  void pausesGrowFrom100MsToAtMostFiveSecondsUntilReset() {
    for (double millis = 100; millis < 4000; millis *= 1.6) {
      assertThat(backoff.nextNanos() / 1e6).isBetween(0.79 * millis, 1.2 * millis);
    }
    for (int i = 0; i < 1000; i++) {
      assertThat(backoff.nextNanos() / 1e6).isBetween(3000.0, 5000.0);
    }
    backoff.reset();
    assertThat(backoff.nextNanos() / 1e6).isBetween(80.0, 120.0);
  }

  @Test
  void clientsDoNotReturnTogether() {
    assertThat(LongStream.generate(() -> new Backoff().nextNanos()).limit(100).distinct().count())
        .isGreaterThan(90);
  }
}
