package dev.writ.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.netty.util.ResourceLeakDetector;
import io.netty.util.ResourceLeakDetector.Level;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorpusTest {
  private final Level leakDetection = ResourceLeakDetector.getLevel();

  /** It records a stack trace for each use of a buffer, which would count as the parsers' own. */
  @BeforeEach
  void stopLeakDetection() {
    ResourceLeakDetector.setLevel(Level.DISABLED);
  }

  @AfterEach
  void resumeLeakDetection() {
    ResourceLeakDetector.setLevel(leakDetection);
  }

  @ParameterizedTest
  @CsvSource({"native-wire, 20", "hadoop-wire, 14", "writables, 14", "values, 30", "rings, 4"})
  void savedInputsDoNoHarm(String name, int seedsThatReachAValue) throws IOException {
    Target target = Fuzzer.warmed(name);
    assertThat(target.seeds().stream().filter(target::run))
        .hasSizeGreaterThanOrEqualTo(seedsThatReachAValue);
    assertThat(Corpus.of(name)).isNotEmpty();
    for (byte[] input : Corpus.of(name)) {
      assertThatCode(() -> Fuzzer.check(target, input))
          .as(Base64.getEncoder().encodeToString(input))
          .doesNotThrowAnyException();
    }
  }
}
