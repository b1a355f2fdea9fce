package dev.writ.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.internal.message.Budget;
import java.net.ProtocolException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
  private static final int LIMIT = 64 << 20;

  private final Budget memory = new Budget(LIMIT);
  private final StreamBudget budget = new StreamBudget(memory);

  /** A stream whose sender uses all its credit at once. */
  private final class Eager {
    final Window window = new Window(budget, null);
    final int cost;
    long credit;
    int untaken;

    Eager(int cost) {
      this.cost = cost;
    }

    void refill(int freed, boolean wanted) throws ProtocolException {
      for (credit += window.refill(freed, wanted); credit > 0; credit -= cost) {
        assertThat(window.arrive(cost)).isTrue();
        untaken++;
      }
    }

    void takeOne() throws ProtocolException {
      if (untaken == 0) {
        refill(0, /* wanted= */ true);
      }
      assertThat(untaken--).as("a subscriber that waits gets an item").isPositive();
      refill(cost, /* wanted= */ false);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void readersOfAnySpeedGoOnWithinTheLimit(long seed) throws ProtocolException {
    Random random = new Random(seed);
    List<Eager> streams =
        Stream.generate(() -> new Eager(1024 << random.nextInt(12))).limit(2000).toList();
    for (Eager stream : streams) {
      stream.refill(0, /* wanted= */ false);
    }
    for (int step = 0; step < 20_000; step++) {
      streams.get(random.nextInt(1 + random.nextInt(streams.size()))).takeOne();
      assertThat(memory.used()).isLessThan(LIMIT * 6L / 10);
    }

    streams.forEach(stream -> stream.window.close());
    assertThat(memory.used()).isZero();
    assertThat(new Window(budget, null).refill(0, /* wanted= */ false)).isEqualTo(Window.USUAL);
  }

  @Test
  void aBusyStreamGetsAFullWindowAmongManyIdleOnes() throws ProtocolException {
    for (int i = 0; i < 20_000; i++) {
      new Window(budget, null).refill(0, /* wanted= */ true);
    }
    Eager busy = new Eager(1024);
    for (int i = 0; i < 100; i++) {
      busy.takeOne();
    }
    assertThat(busy.untaken * 1024).isEqualTo(Window.USUAL);
  }

  @Test
  void anItemIsRefusedOnlyIfItOverrunsBothItsCreditAndTheMemory() throws ProtocolException {
    Window window = new Window(budget, null);
    assertThatThrownBy(() -> window.arrive(100)).isInstanceOf(ProtocolException.class);
    window.refill(0, /* wanted= */ true);
    memory.charge(2L * LIMIT);

    assertThat(window.arrive(Window.USUAL / 2)).isTrue();
    assertThat(window.arrive(2 * Window.USUAL)).isFalse();
  }
}
