package dev.writ.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.base.Time;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Starts only as many handlers of one method as the heap has room for results like its last ones.
 * The other calls wait here, without a thread. Thread-safe.
 */
final class MethodThrottle {
  /** Results below this size are not worth a lock for each call. */
  private static final int SMALL_BYTES = 32 << 10;

  /** A handler stops counting after this long. It may be stuck, or wait for a call behind it. */
  private static final long COUNTED_NANOS = SECONDS.toNanos(1);

  private final ReplyBudget budget;

  /** The handlers that count, with the times of their starts, oldest first. */
  private final Map<ServerCall, Long> running = new LinkedHashMap<>();

  private final Deque<ServerCall> waiting = new ArrayDeque<>(0);

  /** Zero if results are small. Not so at first, so that the first burst of handlers is counted. */
  private volatile int expectedBytes = 1;

  private boolean checkScheduled;
  private boolean endedSinceCheck;
  private boolean closed;

  MethodThrottle(ReplyBudget budget) {
    this.budget = budget;
  }

  boolean hasSmallResults() {
    return expectedBytes == 0;
  }

  /** The expected size rises at once and falls slowly. A race may lose one result's effect. */
  void observe(int resultBytes) {
    int before = expectedBytes;
    int after = Math.max(resultBytes, before - before / 8);
    if (after >= SMALL_BYTES || before != 0) {
      expectedBytes = after >= SMALL_BYTES ? after : 0;
    }
  }

  /** Counts a handler until {@link #ended}, or returns false and resumes the call later. */
  synchronized boolean tryStart(ServerCall call) {
    if (waiting.isEmpty() && hasRoom()) {
      running.put(call, Time.now());
      return true;
    }
    scheduleCheck(call);
    waiting.add(call);
    return false;
  }

  synchronized void ended(ServerCall call) {
    running.remove(call);
    endedSinceCheck = true;
    resumeWaiting();
  }

  private boolean hasRoom() {
    long now = Time.now();
    Iterator<Long> starts = running.values().iterator();
    while (starts.hasNext() && now - starts.next() >= COUNTED_NANOS) {
      starts.remove();
    }
    return closed || running.size() < budget.resultsThatFit(expectedBytes);
  }

  /** Never throws, which would lose the reply of the call that has just ended. */
  private void resumeWaiting() {
    try {
      while (!waiting.isEmpty() && hasRoom()) {
        running.put(waiting.element(), Time.now());
        waiting.remove().resume();
      }
    } catch (OutOfMemoryError e) {
      // The next check tries again.
    }
  }

  private void scheduleCheck(ServerCall call) {
    if (!checkScheduled) {
      var unused =
          call.connection.channel().eventLoop().schedule(this::check, COUNTED_NANOS, NANOSECONDS);
      checkScheduled = true;
      endedSinceCheck = false;
    }
  }

  /** While no handler returns, as in a long poll, twice as many start each time. */
  private synchronized void check() {
    checkScheduled = false;
    if (!waiting.isEmpty()) {
      if (!endedSinceCheck) {
        expectedBytes /= 2;
      }
      scheduleCheck(waiting.element());
      resumeWaiting();
    }
  }

  /** Lets the waiting calls go on, to find that they are cancelled. */
  synchronized void close() {
    closed = true;
    resumeWaiting();
  }
}
