package dev.writ.internal.threads;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Spins for a moment on input that takes no system call to see, since a yield lasts about as long
 * as a peer on another core needs to answer. A peer on this core cannot answer at all meanwhile, so
 * each miss in a row doubles the number of waits that go without. Threads share it without a lock:
 * a lost update only misjudges one wait.
 */
final class SpinPolicy {
  private static final long LONGEST = MICROSECONDS.toNanos(5);
  private static final int MOST_SKIPPED = 512;

  /** So a few misses, as in a pause for garbage collection, skip nothing. */
  private static final int TOLERATED = 8;

  private final LongSupplier clock;
  private int penalty;
  private int toSkip;

  SpinPolicy(LongSupplier clock) {
    this.clock = clock;
  }

  /** Returns whether {@code subject} became {@code ready}. */
  <T> boolean await(long start, T subject, Predicate<T> ready) {
    if (toSkip > 0) {
      toSkip--;
      return false;
    }
    do {
      if (ready.test(subject)) {
        penalty = 0;
        return true;
      }
    } while (clock.getAsLong() - start < LONGEST);
    penalty = Math.min(2 * penalty + 1, MOST_SKIPPED * TOLERATED);
    toSkip = penalty / TOLERATED;
    return false;
  }
}
