package dev.writ.client;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetriesTest {
  private long now;
  private final Retries retries = new Retries(() -> now);

  private static long useUp(BooleanSupplier affords) {
    return Stream.generate(affords::getAsBoolean).limit(5000).takeWhile(yes -> yes).count();
  }

  @Test
  void refusalsLeaveMostOfTheBudgetForLostCalls() {
    assertThat(useUp(retries::affordsAfterRefusal)).isEqualTo(100);
    assertThat(useUp(retries::affordsAfterLoss)).isEqualTo(900);
  }

  @Test
  void tenSuccessesEarnOneRetry() {
    useUp(retries::affordsAfterRefusal);
    IntStream.range(0, 59).forEach(i -> retries.succeeded());
    assertThat(useUp(retries::affordsAfterRefusal)).isEqualTo(5);
  }

  @Test
  void aSecondEarnsTenRetriesUpToTheFullBudget() {
    useUp(retries::affordsAfterLoss);
    now += SECONDS.toNanos(1);
    assertThat(useUp(retries::affordsAfterLoss)).isEqualTo(10);
    now += MINUTES.toNanos(60);
    assertThat(useUp(retries::affordsAfterLoss)).isEqualTo(1000);
  }
}
