package dev.writ.tests.faults;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.writ.testkit.ForkedServer;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each case of {@link Spreading} in a JVM that believes it has 16 cores, and so 8 loops. */
class ManyCoresTest {
  enum Case {
    SPREADS_ON_BOTH_SIDES(Spreading::spreadsOnBothSides),
    STAYS_WITH_ONE_THREAD_OR_A_SLOW_SERVER(Spreading::staysWithOneThreadOrASlowServer),
    COMES_BACK_TO_ONE_CONNECTION(Spreading::comesBackToOneConnection),
    SHARES_ONE_WATCH_UNTIL_RELEASED(Spreading::sharesOneWatchUntilReleased),
    FALLS_IDLE(Spreading::fallsIdle),
    SHARES_ONE_LIMIT_AND_CLOSES(Spreading::sharesOneLimitAndCloses),
    SHARES_ONE_RETRY_BUDGET(Spreading::sharesOneRetryBudget),
    RUNS_AT_MOST_ONCE(Spreading::runsAtMostOnce),
    FAILS_NO_CALL_WITHOUT_MORE_CONNECTIONS(Spreading::failsNoCallWithoutMoreConnections);

    @SuppressWarnings("ImmutableEnumChecker") // It is a reference to a method.
    private final Steps steps;

    Case(Steps steps) {
      this.steps = steps;
    }
  }

  private interface Steps {
    void run(Spreading spreading) throws Exception;
  }

  interface Runner {
    void run(Case which) throws Exception;
  }

  static final class Forked implements Runner {
    @Override
    public void run(Case which) throws Exception {
      // On the handler's own thread, calls would inherit a deadline from another clock.
      FutureTask<Void> task =
          new FutureTask<>(
              () -> {
                try (Spreading spreading = new Spreading()) {
                  which.steps.run(spreading);
                }
                return null;
              });
      new Thread(task).start();
      task.get();
    }
  }

  @RegisterExtension
  static final ForkedServer JVM =
      ForkedServer.serving(Runner.class, Forked.class)
          .jvmOptions("-XX:ActiveProcessorCount=16", "-XX:+UseSerialGC", "-ea")
          .property("io.netty.leakDetection.targetRecords", 0);

  @ParameterizedTest
  @EnumSource
  void aTarget(Case which) {
    assertThatCode(() -> JVM.proxy(Runner.class).run(which)).doesNotThrowAnyException();
  }
}
