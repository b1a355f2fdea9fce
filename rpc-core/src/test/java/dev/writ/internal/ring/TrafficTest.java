package dev.writ.internal.ring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficTest {
  @ParameterizedTest
  @CsvSource({
    "100, 50, 0, QUIET",
    "1000, 50, 2, MOSTLY_SIGNALS",
    "1000, 50, 1, WORTH_SHARING",
    "1000, 65536, 2, WORTH_SHARING"
  })
  void aSecondOfCalls(int calls, int bytes, int signalsPerCall, Traffic.Verdict verdict) {
    Traffic traffic = new Traffic(() -> 0);
    for (int message = 0; message < 2 * calls; message++) {
      traffic.add(bytes);
    }
    for (int signal = 0; signal < calls * signalsPerCall; signal++) {
      traffic.addSignal();
    }
    assertThat(traffic.review()).isEqualTo(verdict);
  }
}
