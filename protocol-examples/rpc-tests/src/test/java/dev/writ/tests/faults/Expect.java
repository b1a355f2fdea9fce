package dev.writ.tests.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.time.Duration;
import java.util.concurrent.Future;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

final class Expect {
  /** Far longer than anything should take, and shorter than the default deadline and drain. */
  static final Duration PATIENCE = ofSeconds(20);

  private Expect() {}

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(ofMillis(5))
        .atMost(PATIENCE)
        .untilAsserted(assertion);
  }

  static RpcException failureOf(ThrowingCallable call) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown).as("the call's failure").isNotNull();
    return RpcException.find(thrown).orElseThrow(() -> new AssertionError(thrown));
  }

  static RpcException failureOf(Future<?> call) {
    return failureOf(() -> call.get(PATIENCE.toSeconds(), SECONDS));
  }

  static AbstractThrowableAssert<?, RpcException> assertFails(
      Status status, Outcome outcome, ThrowingCallable call) {
    return assertThat(failureOf(call)).hasMessageStartingWith(status + " (" + outcome + ")");
  }

  static AbstractThrowableAssert<?, RpcException> assertFails(
      Status status, Outcome outcome, Future<?> call) {
    return assertFails(status, outcome, () -> call.get(PATIENCE.toSeconds(), SECONDS));
  }
}
