package dev.writ.internal.transport;

import dev.writ.internal.call.Time;
import java.util.function.Predicate;

/**
 * Decides whether a thread that has nothing to do yields for a moment before it parks. Waking a
 * parked thread costs more than all else in a small call, but yielding is waste in three cases, and
 * this class parks at once in each:
 *
 * <ul>
 *   <li>waits are rare, so the saving is small beside the time burnt;
 *   <li>what was awaited has lately not come in time;
 *   <li>other processes want the cores, so that each yield gives away a whole time slice.
 * </ul>
 *
 * <p>Threads that wait for the same kind of thing share an instance without a lock. A lost update
 * only misjudges one wait.
 */
public final class Patience {
  private static final long MICROS = 1000;
  private static final long MILLIS = 1000 * MICROS;

  private static final long RARE = 500 * MICROS;
  private static final int FULL_TRUST = 32;
  private static final long REST = 10 * MILLIS;
  private static final long LOST_SLICE = 1500 * MICROS;
  private static final long LONGEST_BAN = 2000 * MILLIS;

  private static volatile long bannedUntil;
  private static long ban;

  private final long limit;
  private long lastWait;
  private long restingUntil;
  private int trust = FULL_TRUST;

  public Patience(long limitMicros) {
    this.limit = limitMicros * MICROS;
  }

  /** Yields until {@code subject} is {@code ready}, or returns false if the thread should park. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding is the point.
  public <T> boolean await(T subject, Predicate<T> ready) {
    long start = Time.now();
    boolean rare = start - lastWait > RARE;
    lastWait = start;
    if (rare || start < restingUntil) {
      return false;
    }
    for (long before = start; before >= bannedUntil; ) {
      Thread.yield();
      long now = Time.now();
      if (now - before > LOST_SLICE) {
        lost(before, now);
      }
      if (ready.test(subject)) {
        trust = Math.min(trust + 1, FULL_TRUST);
        return true;
      }
      if (now - start > limit) {
        missed(now);
        break;
      }
      before = now;
    }
    return false;
  }

  private void missed(long now) {
    trust -= 2;
    if (trust < 0) {
      trust = FULL_TRUST / 4;
      restingUntil = now + REST;
    }
  }

  /** A lone slow yield is a garbage collection. Slow ones right after each ban mean a busy host. */
  private static synchronized void lost(long from, long now) {
    if (now > bannedUntil) {
      boolean again = from - bannedUntil < 10 * MILLIS;
      ban = again ? Math.min(4 * ban, LONGEST_BAN) : 0;
      ban = Math.max(ban, MILLIS);
      bannedUntil = now + ban;
    }
  }
}
