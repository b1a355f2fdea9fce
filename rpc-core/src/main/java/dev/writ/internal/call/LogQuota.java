package dev.writ.internal.call;

import static java.util.concurrent.TimeUnit.SECONDS;

/** Keeps peers from causing more than a few log lines a second. Guarded by its own monitor. */
public final class LogQuota {
  private static final int LINES_PER_SECOND = 10;

  private long secondEnd;
  private int lines;

  public synchronized boolean takeLine() {
    if (Time.now() >= secondEnd) {
      secondEnd = Time.now() + SECONDS.toNanos(1);
      lines = 0;
    }
    return ++lines <= LINES_PER_SECOND;
  }
}
