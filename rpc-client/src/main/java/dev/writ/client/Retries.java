package dev.writ.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.RemoteMethod.Resend;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.util.function.LongSupplier;

/**
 * Decides whether a failed attempt is followed by another. Retries that cost a server anything draw
 * on a budget that successes refill, so they add at most a tenth to a lasting overload. A target's
 * routers share it, so its monitor guards the budget.
 */
final class Retries {
  private static final int SUCCESSES_PER_RETRY = 10;

  /** Enough for the calls that one lost connection usually takes with it. */
  private static final int FULL = 1000 * SUCCESSES_PER_RETRY;

  /** Refusals mean that servers are struggling, so they may use only the top of the budget. */
  private static final int KEPT_FOR_LOST_CALLS = 900 * SUCCESSES_PER_RETRY;

  private static final int MOST_LOST_ATTEMPTS = 5;

  /**
   * Time refills it too, by ten retries a second, or a client with few calls would never recover.
   */
  private static final long NANOS_PER_SUCCESS = MILLISECONDS.toNanos(10);

  private final LongSupplier clock;
  private long refilledAt;
  private volatile long budget = FULL;

  Retries(LongSupplier clock) {
    this.clock = clock;
    this.refilledAt = clock.getAsLong();
  }

  void succeeded() {
    if (budget < FULL) { // It is nearly always full, and then a call takes no lock.
      earn(1);
    }
  }

  private synchronized void earn(long successes) {
    budget = Math.min(FULL, budget + successes);
  }

  static boolean meansTryElsewhere(Failure failure) {
    return failure.outcome() == Outcome.NOT_EXECUTED
        && (failure.status() == Status.UNAVAILABLE || failure.status() == Status.OVERLOADED);
  }

  /** The server answered with this failure. */
  boolean afterAnswer(ClientCall call, Connection connection, Failure failure) {
    assert call.router.isOwner();
    if (failure.outcome() == Outcome.UNKNOWN && call.method.resend() == Resend.ANYWHERE) {
      return afterLoss(call, connection, failure); // The server stopped before the call finished.
    }
    if (!meansTryElsewhere(failure) || call.hasStreamed()) {
      return false;
    }
    call.attempts().last = failure;
    if (connection.isRetired()) {
      return true; // Its server is leaving, not struggling.
    }
    call.attempts().refusedBy(connection.endpoint);
    return call.router.hasServerFor(call) && affordsAfterRefusal();
  }

  /** The connection ended with this failure before the call was answered. */
  boolean afterLoss(ClientCall call, Connection connection, Failure failure) {
    assert call.router.isOwner();
    Attempts attempts = call.attempts();
    attempts.last = failure;
    if (failure.status() != Status.UNAVAILABLE
        || call.hasStreamed()
        || ++attempts.lost == MOST_LOST_ATTEMPTS) {
      return false;
    }
    if (failure.outcome() == Outcome.NOT_EXECUTED) {
      return true;
    }
    attempts.inDoubt = true;
    if (call.method.resend() == Resend.TO_SAME_PROCESS && attempts.only == null) {
      attempts.only = connection.endpoint;
      attempts.cacheId = connection.session().cacheId();
    }
    return (call.method.resend() == Resend.ANYWHERE || attempts.cacheId.isPresent())
        && affordsAfterLoss();
  }

  boolean affordsAfterRefusal() {
    return spend(KEPT_FOR_LOST_CALLS);
  }

  boolean affordsAfterLoss() {
    return spend(0);
  }

  private synchronized boolean spend(int kept) {
    long earned = (clock.getAsLong() - refilledAt) / NANOS_PER_SUCCESS;
    refilledAt += earned * NANOS_PER_SUCCESS;
    earn(earned);
    boolean affordable = budget - SUCCESSES_PER_RETRY >= kept;
    if (affordable) {
      budget -= SUCCESSES_PER_RETRY;
    }
    return affordable;
  }
}
