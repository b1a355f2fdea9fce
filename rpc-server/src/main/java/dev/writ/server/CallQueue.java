package dev.writ.server;

import dev.writ.internal.call.Failure;
import dev.writ.rpc.Status;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/**
 * Gives one connection's calls to the handler threads, but only so many at a time. A flood
 * therefore waits here, not in front of other clients' calls. Owned by the connection's event loop.
 */
final class CallQueue {
  private final Executor handlers;
  private final int mostDispatched;
  private final Deque<ServerCall> waiting = new ArrayDeque<>(0);
  private int dispatched;
  private int dropped;
  private boolean dispatching;
  private volatile boolean held;

  CallQueue(Executor handlers, int mostDispatched) {
    this.handlers = handlers;
    this.mostDispatched = mostDispatched;
  }

  void add(ServerCall call) {
    if (!held && (call.isNonBlocking() || (waiting.isEmpty() && dispatched < mostDispatched))) {
      dispatch(call);
    } else {
      waiting.add(call);
    }
  }

  /** A dispatched call's handler has returned. */
  void returned() {
    dispatched--;
    dispatchWaiting();
  }

  /** A dispatched call found the queue held before it started. */
  void putBack(ServerCall call) {
    waiting.addFirst(call);
    returned();
  }

  /** A waiting call was cancelled. Such calls are cleared out once they are half of the queue. */
  void dropped() {
    if (++dropped > waiting.size() / 2) {
      waiting.removeIf(call -> !call.isQueued());
      dropped = 0;
    }
  }

  /** While held, no handler starts, because its reply would have nowhere to go. */
  void hold(boolean hold) {
    if (held != hold) {
      held = hold;
      dispatchWaiting();
    }
  }

  /** Any thread may ask. */
  boolean isHeld() {
    return held;
  }

  private void dispatchWaiting() {
    if (dispatching) {
      return; // A handler that runs on this thread has returned.
    }
    dispatching = true;
    while (!waiting.isEmpty() && dispatched < mostDispatched && !held) {
      ServerCall call = waiting.remove();
      if (call.isQueued()) {
        dispatch(call);
      }
    }
    dispatching = false;
  }

  private void dispatch(ServerCall call) {
    dispatched++;
    call.dispatched();
    if (call.isNonBlocking()) {
      call.run();
      return;
    }
    try {
      handlers.execute(call);
    } catch (RuntimeException | OutOfMemoryError e) {
      call.notStarted(
          Failure.refused(
              Status.OVERLOADED,
              "the server's executor refused the call with " + e.getClass().getName()));
    }
  }
}
