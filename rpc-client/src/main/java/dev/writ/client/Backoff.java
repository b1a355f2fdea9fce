package dev.writ.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Pauses that grow with each failure, jittered so that clients do not return together. Not
 * thread-safe.
 */
final class Backoff {
  private static final long FIRST = MILLISECONDS.toNanos(100);
  private static final long LONGEST = SECONDS.toNanos(5);

  private long next = FIRST;

  long nextNanos() {
    long pause = (long) (next * ThreadLocalRandom.current().nextDouble(0.8, 1.2));
    next = Math.min((long) (LONGEST / 1.2), (long) (next * 1.6));
    return pause;
  }

  void reset() {
    next = FIRST;
  }
}
