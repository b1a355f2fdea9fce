package dev.writ.client;

import dev.writ.internal.message.Failure;
import dev.writ.rpc.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What has gone wrong for one call so far, and where it may still go. Owned by the router's event
 * loop.
 */
final class Attempts {
  /** Whether some attempt may have run. */
  boolean inDoubt;

  /** How many attempts were lost with their connection. */
  int lost;

  @Nullable Failure last;

  /** For an at-most-once call in doubt: the one server that can tell whether it ran. */
  @Nullable Endpoint only;

  /** The id that this server's cache of replies had when the call was first sent. */
  OptionalLong cacheId = OptionalLong.empty();

  /** When the call last began to wait for a connection. */
  long waitingSince;

  /** While it waits, the endpoint that it follows. See {@link ConnectionSchedule}. */
  @Nullable Endpoint awaited;

  /** No attempt to connect that is due after this time is worth waiting for. */
  long lastUsefulAttemptAt;

  private final List<Endpoint> refusedBy = new ArrayList<>(0);

  void beginWait(long now, long expiry) {
    waitingSince = now;
    lastUsefulAttemptAt = expiry;
  }

  List<Endpoint> refusers() {
    return refusedBy;
  }

  void refusedBy(Endpoint endpoint) {
    refusedBy.add(endpoint);
  }

  boolean wasRefused() {
    return !refusedBy.isEmpty();
  }

  boolean mayUse(Endpoint endpoint) {
    return (only == null || only == endpoint) && !refusedBy.contains(endpoint);
  }

  /** The final failure, with an outcome that is true of all attempts. */
  Failure overAll(Failure failure) {
    return inDoubt && failure.outcome() == Outcome.NOT_EXECUTED
        ? failure.with(Outcome.UNKNOWN)
        : failure;
  }

  String describeLastFailure() {
    return last == null ? "" : " (" + last.message() + ")";
  }
}
