package dev.writ.testkit;

import java.time.Duration;

/** What a relay does to one direction of all its connections. Guarded by {@code this}. */
final class Faults {
  /** The answer of {@link #admit} when the bytes are to vanish. */
  static final int DROP = -1;

  /** The answer of {@link #admit} when the connection is to be cut. */
  static final int CUT = 0;

  private static final long NEVER = Long.MAX_VALUE;

  private long delayNanos;
  private int segmentBytes = Integer.MAX_VALUE;
  private boolean holding;
  private boolean dropping;
  private long cutAt = NEVER;
  private long delivered;

  synchronized void delay(Duration latency) {
    delayNanos = latency.toNanos();
  }

  synchronized void split(int maxBytes) {
    segmentBytes = maxBytes;
  }

  synchronized void hold() {
    holding = true;
  }

  synchronized void drop() {
    dropping = true;
  }

  synchronized void cutAfter(long bytes) {
    cutAt = delivered + Math.min(bytes, NEVER - delivered);
  }

  synchronized void heal() {
    delayNanos = 0;
    segmentBytes = Integer.MAX_VALUE;
    holding = false;
    dropping = false;
    cutAt = NEVER;
    notifyAll();
  }

  synchronized long delayNanos() {
    return delayNanos;
  }

  synchronized long delivered() {
    return delivered;
  }

  /** Waits out a hold, then says whether anything gets through. */
  synchronized boolean awaitPassage() throws InterruptedException {
    while (holding) {
      wait();
    }
    return !dropping;
  }

  /** How many of the waiting bytes to deliver next, or {@link #DROP}, or {@link #CUT}. */
  synchronized int admit(int waiting) throws InterruptedException {
    if (!awaitPassage()) {
      return DROP;
    }
    if (delivered == cutAt) {
      cutAt = NEVER;
      return CUT;
    }
    int admitted = (int) Math.min(Math.min(waiting, segmentBytes), cutAt - delivered);
    delivered += admitted;
    return admitted;
  }
}
