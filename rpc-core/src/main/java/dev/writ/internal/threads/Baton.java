package dev.writ.internal.threads;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The right to use an event loop's state, which one thread holds at a time. The loop's own thread
 * may lend it, and then stands by. Borrowers take and release it as they please. The loop's thread
 * takes it back when it is called, or when the baton has lain free for a tick.
 *
 * <p>No work is left lying: whoever adds some looks for borrowers afterwards, and the last borrower
 * to leave looks for work afterwards. So one of the two calls the loop's thread. Thread-safe.
 */
final class Baton {
  private static final long AT_ONCE = 0;

  private final LongSupplier clock;
  private final BooleanSupplier hasWork;

  /** A thread, or null while it is free, or this object until the loop's thread has started. */
  private final AtomicReference<@Nullable Object> holder = new AtomicReference<>(this);

  private final AtomicInteger borrowers = new AtomicInteger();

  /** When the loop's thread is to take the baton, if that is free then. */
  private final AtomicLong due = new AtomicLong();

  private volatile @Nullable Thread standby;

  /** The loop's thread has stopped ticking, because a borrower has held the baton for long. */
  private volatile boolean awaitsRelease;

  /**
   * @param hasWork whether something cannot wait for a tick; any thread asks
   */
  Baton(LongSupplier clock, BooleanSupplier hasWork) {
    this.clock = clock;
    this.hasWork = hasWork;
  }

  /** Makes this the loop's thread, and the first holder. */
  void start() {
    standby = Thread.currentThread();
    holder.set(standby);
  }

  boolean isHeldBy(Thread thread) {
    return holder.get() == thread;
  }

  boolean isHeldByStandby() {
    return holder.get() == standby;
  }

  boolean tryTake() {
    return holder.get() == null && holder.compareAndSet(null, Thread.currentThread());
  }

  /** If the baton is still free after this tick, the loop's thread takes it. */
  void release(long tickNanos) {
    assert isHeldBy(Thread.currentThread());
    due.setRelease(clock.getAsLong() + tickNanos);
    holder.set(null);
    if (awaitsRelease) {
      awaitsRelease = false;
      LockSupport.unpark(standby);
    }
  }

  /** Until the matching {@link #leave}, a thread will keep trying to turn the loop. */
  void enter() {
    borrowers.incrementAndGet();
  }

  void leave() {
    if (borrowers.decrementAndGet() == 0 && hasWork.getAsBoolean()) {
      callStandby();
    }
  }

  /** Follows a change that makes {@code hasWork} true. */
  void workAdded() {
    if (!hasBorrowers()) {
      callStandby();
    }
  }

  int borrowers() {
    return borrowers.get();
  }

  boolean hasBorrowers() {
    return borrowers.get() > 0;
  }

  /** If the baton is held, nobody is called: its holder looks for work when it leaves. */
  void callStandby() {
    if (holder.get() == null) {
      due.set(AT_ONCE);
      LockSupport.unpark(requireNonNull(standby));
    }
  }

  /** Waits on the loop's thread until that holds the baton. Returns whether it was called. */
  boolean standBy() {
    while (true) {
      boolean isFree = holder.get() == null;
      long at = due.get();
      long left = at - clock.getAsLong();
      if (left > 0) {
        LockSupport.parkNanos(this, left);
      } else if (!isFree) {
        awaitRelease();
      } else if (tryTake()) {
        return at == AT_ONCE;
      }
      Thread.interrupted(); // Nobody has a reason to, but parking would spin.
    }
  }

  private void awaitRelease() {
    awaitsRelease = true;
    if (holder.get() != null) {
      LockSupport.park(this);
    }
    awaitsRelease = false;
  }
}
