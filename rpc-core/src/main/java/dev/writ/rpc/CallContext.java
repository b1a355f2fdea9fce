package dev.writ.rpc;

import dev.writ.internal.call.ActiveCall;
import java.net.SocketAddress;
import java.security.Principal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

/** What a handler may know about the call that it is serving. Safe to use from any thread. */
public interface CallContext {
  /**
   * The call that this thread is serving.
   *
   * @throws IllegalStateException outside a handler, a server's interceptor or a {@link #wrap}ped
   *     executor
   */
  static CallContext current() {
    CallContext call = ActiveCall.onThisThread();
    if (call == null) {
      throw new IllegalStateException(
          "This thread is not serving a call. To carry a call to another thread, use CallContext.wrap.");
    }
    return call;
  }

  /** When the caller stops waiting. Calls that the handler makes end no later. */
  Optional<Instant> deadline();

  /** The time until the deadline, or zero after it. */
  Optional<Duration> timeLeft();

  /** Who the caller has proved to be. */
  Optional<Principal> principal();

  /** The user name that the caller states, which nothing has checked. */
  Optional<String> claimedUser();

  /** The address that the call came from. */
  SocketAddress peer();

  /** What the caller sent beside the arguments. */
  Map<String, String> metadata();

  /** Whether the caller has cancelled, disconnected or run out of time. */
  boolean isCancelled();

  /**
   * Runs an action when the call is cancelled, or now if it has been. The handler is never
   * interrupted.
   */
  void onCancel(Runnable action);

  /** Returns an executor whose tasks have this call as their {@link #current} one. */
  Executor wrap(Executor executor);
}
