package dev.writ.internal.threads;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * Tells from its last runs whether a kind of task is quick enough for an {@link InlineRunner}. A
 * slow run owes the time that it would have held up the loop, and a quick run pays back about what
 * running inline saves. Threads share it without a lock: a lost update only misses one run.
 */
public final class Pace {
  private static final int QUICK = (int) MICROSECONDS.toNanos(100);

  /** The loop's thread takes over after a tick, so no run holds it up for longer. */
  private static final int MOST_OWED_FOR_A_RUN = (int) InlineRunner.TICK;

  private static final int PAID_BY_A_RUN = (int) MICROSECONDS.toNanos(2);

  /** So a rare pause, as for garbage collection, changes nothing. */
  private static final int TOLERATED = MOST_OWED_FOR_A_RUN * 7 / 2;

  /** A larger message takes over a tick just to decode. */
  private static final int LARGEST_MESSAGE = 2 << 20;

  private int debt;

  public boolean isQuick(int bytes) {
    return debt < TOLERATED && bytes <= LARGEST_MESSAGE;
  }

  /** A run has held up the loop, and may not end for long. */
  public void gotStuck() {
    ran(MOST_OWED_FOR_A_RUN, 0);
  }

  /** Each byte of the task's message allows it a nanosecond more. */
  public void ran(long nanos, int bytes) {
    if (nanos > (long) QUICK + bytes) {
      debt = Math.min(2 * TOLERATED, debt + (int) Math.min(nanos, MOST_OWED_FOR_A_RUN));
    } else if (debt > 0) {
      debt = Math.max(0, debt - PAID_BY_A_RUN - bytes / 4);
    }
  }
}
