package dev.writ.internal.threads;

import dev.writ.internal.base.Time;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Decides whether a thread that has nothing to do yields for a moment before it parks. Waking a
 * parked thread costs more than all else in a small call, but yielding is a loss in three cases:
 *
 * <ul>
 *   <li>waits are rare, so the saving is small beside the time burnt;
 *   <li>what is awaited does not come in time;
 *   <li>other threads want the core, so that a yield sends this one to the back of a long line,
 *       while a parked thread would be woken ahead of it.
 * </ul>
 *
 * <p>After losses it rests, which is to park at once, for longer each time that they go on. Threads
 * that wait for the same kind of thing share an instance without a lock: a lost update only
 * misjudges one wait.
 */
public final class YieldPolicy {
  private static final long MICROS = 1000;
  private static final long MILLIS = 1000 * MICROS;

  /** Waits that are this far apart are rare. */
  private static final long RARE = 500 * MICROS;

  /** One call makes an I/O thread wait a few times in quick succession, however rare calls are. */
  private static final int WAITS_IN_A_RUN = 8;

  static final long IN_TIME = 150 * MICROS;

  /** About what it costs to sleep and be woken. A server must not spin for a slow client. */
  static final long IN_TIME_FOR_SERVER = 30 * MICROS;

  /** A yield this long has let many threads run. */
  private static final long CROWDED = 30 * MICROS;

  /** A yield this long has given a whole time slice to a thread that never waits. */
  private static final long LOST_SLICE = 1500 * MICROS;

  /**
   * A yield that pays adds one and a loss takes one; below zero it rests. A lost slice takes all.
   */
  private static final int FULL_TRUST = 16;

  /** A rest that begins this soon after the last one is four times as long. */
  private static final long PROBATION = 20 * MILLIS;

  /** A rest is at most this many times as long as the loss that began it. */
  private static final int REST_PER_LOSS = 256;

  private final long inTime;
  private final long slowYield;
  private final int fewestYields;
  private final LongSupplier yielder;
  private final SpinPolicy spinPolicy = new SpinPolicy(Time::now);
  private long lastWait = -RARE;
  private int run;
  private long restingUntil = -PROBATION;
  private long rest;
  private int trust = FULL_TRUST;

  /**
   * @param yielder yields, and returns the time afterwards
   */
  YieldPolicy(boolean toleratesBusyCore, long inTime, LongSupplier yielder) {
    this.inTime = inTime;
    this.slowYield = toleratesBusyCore ? LOST_SLICE : CROWDED;
    this.fewestYields = toleratesBusyCore ? 8 : 1;
    this.yielder = yielder;
  }

  /** For blocking callers. Even when many share a core, yielding costs them less than waking. */
  public static YieldPolicy ofCallers() {
    return new YieldPolicy(/* toleratesBusyCore= */ true, IN_TIME, YieldPolicy::yieldCore);
  }

  /** For I/O threads and workers. Many calls wait for these, so they yield only on a quiet core. */
  static YieldPolicy ofWorkers() {
    return new YieldPolicy(/* toleratesBusyCore= */ false, IN_TIME, YieldPolicy::yieldCore);
  }

  static YieldPolicy ofServerLoop() {
    return new YieldPolicy(
        /* toleratesBusyCore= */ false, IN_TIME_FOR_SERVER, YieldPolicy::yieldCore);
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding is the point.
  private static long yieldCore() {
    Thread.yield();
    return Time.now();
  }

  /** Yields until {@code subject} is {@code ready}, or returns false if the thread should park. */
  public <T> boolean await(T subject, Predicate<T> ready) {
    return await(Time.now(), subject, ready);
  }

  /** The same, but if {@code maySpin} it first spins in the cases where it would yield. */
  <T> boolean await(T subject, Predicate<T> ready, boolean maySpin) {
    long start = Time.now();
    boolean wouldYield = run >= WAITS_IN_A_RUN && start - lastWait < RARE && start >= restingUntil;
    if (maySpin && wouldYield) {
      if (spinPolicy.await(start, subject, ready)) {
        lastWait = start;
        return true;
      }
      start = Time.now();
    }
    return await(start, subject, ready);
  }

  <T> boolean await(long start, T subject, Predicate<T> ready) {
    run =
        start - lastWait >= RARE
            ? Math.max(0, run - WAITS_IN_A_RUN)
            : Math.min(run + 1, 4 * WAITS_IN_A_RUN);
    boolean rare = run < WAITS_IN_A_RUN;
    lastWait = start;
    long before = start;
    for (int yields = 1; !rare && before >= restingUntil; yields++) {
      long now = yielder.getAsLong();
      long took = now - before;
      boolean isReady = ready.test(subject);
      if (took > slowYield) {
        lost(took > LOST_SLICE ? FULL_TRUST + 1 : 1, before, now);
        return isReady;
      } else if (isReady) {
        trust = Math.min(trust + 1, FULL_TRUST);
        return true;
      } else if (now - start > inTime && yields >= fewestYields) {
        lost(1, start, now);
        return false;
      }
      before = now;
    }
    return false;
  }

  /** A lone loss, such as a garbage collection, costs only the shortest rest. */
  private void lost(int cost, long from, long now) {
    if (from < restingUntil) {
      return; // Another thread has already begun a rest.
    }
    trust -= cost;
    if (trust < 0) {
      boolean again = from - restingUntil < PROBATION;
      rest = again ? Math.min(4 * rest, Math.min(now - from, 8 * MILLIS) * REST_PER_LOSS) : MILLIS;
      restingUntil = now + rest;
      trust = FULL_TRUST / 4;
    }
  }
}
