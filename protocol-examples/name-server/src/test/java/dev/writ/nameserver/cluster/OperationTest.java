package dev.writ.nameserver.cluster;

import static dev.writ.nameserver.cluster.Operation.linearizable;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks the checker. */
class OperationTest {
  private static final List<Operation> BIND_A = List.of(new Operation(10, 20, "", true, "a"));

  @Test
  void aReadDuringAWriteMaySeeEitherAddress() {
    assertThat(linearizable(List.of(BIND_A, List.of(read(11, ""), read(13, "a"))))).isTrue();
  }

  @Test
  void aReadAfterAWriteMustSeeIt() {
    assertThat(linearizable(List.of(BIND_A, List.of(read(21, ""))))).isFalse();
  }

  @Test
  void readsCannotGoBack() {
    assertThat(linearizable(List.of(BIND_A, List.of(read(11, "a")), List.of(read(13, "")))))
        .isFalse();
  }

  @Test
  void aBindThatRanTwiceAndFoundItselfIsCaught() {
    assertThat(linearizable(List.of(List.of(new Operation(10, 20, "", false, null))))).isFalse();
  }

  private static Operation read(long at, String address) {
    return new Operation(at, at + 1, address, true, null);
  }
}
