package dev.writ.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorpusTest {
  @ParameterizedTest
  @CsvSource({"native-wire, 20", "hadoop-wire, 14", "writables, 14"})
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
