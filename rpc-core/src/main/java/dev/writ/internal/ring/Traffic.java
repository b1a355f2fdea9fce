package dev.writ.internal.ring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.function.LongSupplier;

/**
 * Judges whether a connection is busy enough for shared memory to pay. It counts what would be
 * system calls: each read and write, and each 16 KiB in one. Owned by the event loop.
 */
final class Traffic {
  /** As in 200 small calls, one after the other. */
  private static final int MUCH = 400;

  private static final long BUSY_NANOS = MILLISECONDS.toNanos(100);

  /** Ten times as long, so that a connection near the limit does not go back and forth. */
  static final long REVIEW_NANOS = 10 * BUSY_NANOS;

  enum Verdict {
    QUIET,
    /**
     * Both sides sleep between messages, so that each takes the system calls of a socket anyway.
     */
    MOSTLY_SIGNALS,
    WORTH_SHARING
  }

  private final LongSupplier clock;
  private long signals;
  private long count;
  private long since;

  Traffic(LongSupplier clock) {
    this.clock = clock;
    restart();
  }

  void add(int bytes) {
    count += 1 + (bytes >> 14);
  }

  /** Reads the clock only once there has been much, and then starts to count again. */
  boolean isBusy() {
    if (count < MUCH) {
      return false;
    }
    long start = since;
    restart();
    return since - start <= BUSY_NANOS;
  }

  /** To be asked each {@link #REVIEW_NANOS}. */
  Verdict review() {
    boolean quiet = count < MUCH;
    boolean mostlySignals = signals > count * 3 / 4;
    restart();
    if (quiet) {
      return Verdict.QUIET;
    }
    return mostlySignals ? Verdict.MOSTLY_SIGNALS : Verdict.WORTH_SHARING;
  }

  void addSignal() {
    signals++;
  }

  private void restart() {
    count = 0;
    signals = 0;
    since = clock.getAsLong();
  }
}
