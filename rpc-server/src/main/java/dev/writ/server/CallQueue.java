package dev.writ.server;

import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/**
 * Gives one connection's calls to the handler threads, but only so many at a time. A flood
 * therefore waits here, not in front of other clients' calls. Owned by the connection's event loop.
 */
final class CallQueue {
  private final HandlerThreads handlers;
  private final Executor quickCalls;
  private final Runnable moreThreads;
  private final Deque<ServerCall> waiting = new ArrayDeque<>(0);
  private int dispatched;
  private int dropped;
  private boolean dispatching;
  private boolean backlogged;
  private volatile boolean held;

  CallQueue(HandlerThreads handlers, EventLoop loop, Executor mailbox) {
    this.handlers = handlers;
    this.quickCalls = handlers.forQuickCalls(loop);
    this.moreThreads = () -> mailbox.execute(this::dispatchWaiting);
  }

  void add(ServerCall call) {
    assert call.connection.isOwner();
    if (!held && (call.isNonBlocking() || (waiting.isEmpty() && hasTurn()))) {
      dispatch(call);
    } else {
      waiting.add(call);
      noteBacklog();
    }
  }

  private boolean hasTurn() {
    return dispatched < handlers.perConnection();
  }

  /** While calls wait, asks to be told of new threads, since the running ones may never return. */
  private void noteBacklog() {
    if (backlogged == waiting.isEmpty()) {
      if (backlogged) {
        handlers.removeBacklog(moreThreads);
      } else {
        handlers.addBacklog(moreThreads);
      }
      backlogged = !backlogged;
    }
  }

  /** A dispatched call's handler has returned. */
  void returned() {
    dispatched--;
    dispatchWaiting();
  }

  /** A dispatched call found the queue held before it started. */
  void putBack(ServerCall call) {
    assert call.connection.isOwner();
    waiting.addFirst(call);
    returned();
  }

  /** A waiting call was cancelled. Such calls are cleared out once they are half of the queue. */
  void dropped() {
    if (++dropped > waiting.size() / 2) {
      waiting.removeIf(call -> !call.isQueued());
      dropped = 0;
      noteBacklog();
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
    try {
      while (!waiting.isEmpty() && hasTurn() && !held) {
        ServerCall call = waiting.remove();
        if (call.isQueued()) {
          dispatch(call);
        }
      }
    } finally {
      dispatching = false;
    }
    noteBacklog();
  }

  private void dispatch(ServerCall call) {
    dispatched++;
    call.dispatched();
    if (call.isNonBlocking()) {
      call.run();
      return;
    }
    try {
      (call.isQuick() ? quickCalls : handlers).execute(call);
    } catch (Throwable e) {
      call.refusedByExecutor(e);
    }
  }
}
