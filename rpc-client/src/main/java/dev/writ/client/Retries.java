package dev.writ.client;

import dev.writ.internal.call.Failure;
import dev.writ.internal.protocol.RemoteMethod.Resend;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;

/**
 * Decides whether a failed attempt is followed by another. Retries that cost a server anything draw
 * on a budget that successes refill, so they add at most a tenth to a lasting overload. Owned by
 * the route's event loop.
 */
final class Retries {
  private static final int SUCCESSES_PER_RETRY = 10;

  /** Enough for the calls that one lost connection usually takes with it. */
  private static final int FULL = 1000 * SUCCESSES_PER_RETRY;

  /** Refusals mean that servers are struggling, so they may use only the top of the budget. */
  private static final int KEPT_FOR_LOST_CALLS = 900 * SUCCESSES_PER_RETRY;

  private static final int MOST_LOST_ATTEMPTS = 5;

  private int budget = FULL;

  void succeeded() {
    budget = Math.min(FULL, budget + 1);
  }

  static boolean meansTryElsewhere(Failure failure) {
    return failure.outcome() == Outcome.NOT_EXECUTED
        && (failure.status() == Status.UNAVAILABLE || failure.status() == Status.OVERLOADED);
  }

  /** The server answered with this failure. */
  boolean afterAnswer(ClientCall call, Connection connection, Failure failure) {
    if (!meansTryElsewhere(failure) || call.hasStreamed()) {
      return false;
    }
    call.attempts().last = failure;
    if (connection.isRetired()) {
      return true; // Its server is leaving, not struggling.
    }
    call.attempts().refusedBy(connection.endpoint);
    return call.route.hasServerFor(call) && spend(KEPT_FOR_LOST_CALLS);
  }

  /** The connection ended with this failure before the call was answered. */
  boolean afterLoss(ClientCall call, Connection connection, Failure failure) {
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
      attempts.memoryToken = connection.session().memoryToken();
    }
    return (call.method.resend() == Resend.ANYWHERE || attempts.memoryToken.isPresent())
        && spend(0);
  }

  private boolean spend(int kept) {
    boolean affordable = budget - SUCCESSES_PER_RETRY >= kept;
    if (affordable) {
      budget -= SUCCESSES_PER_RETRY;
    }
    return affordable;
  }
}
