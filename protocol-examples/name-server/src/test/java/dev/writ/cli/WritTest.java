package dev.writ.cli;

import static dev.writ.cli.Result.writ;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WritTest {
  @Test
  void completionKnowsEveryCommand() {
    assertThat(writ("completion").out())
        .contains("_picocli_writ_names_lookup", "--classpath", "--watch");
  }

  @Test
  void aMistypedCommandOrNumberIsNamed() {
    assertThat(writ("names", "lokup", "/a").err())
        .startsWith("writ: there is no command 'lokup'. Choose from bind, unbind, lookup,")
        .hasLineCount(1);
    assertThat(writ("health", "localhost:1", "--timeout=5d").err())
        .contains("'5d' is not a number");
  }

  @Test
  void helpIsACommandAndAnOption() {
    assertThat(writ("help", "call")).isEqualTo(writ("call", "--help"));
    assertThat(writ("help", "names", "bind").out()).startsWith("Usage: writ names bind");
    assertThat(writ("help").out()).contains("describe", "name-server", "--version");
  }
}
