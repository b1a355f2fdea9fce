package dev.writ.internal.message;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A limit on calls or on bytes that connections share. A connection may hold up to three times the
 * unused rest: of 100, the first gets 75 and the next 18, so a new one still finds some room. Event
 * loops that race may overshoot by one request each.
 */
public final class Budget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public Budget(long limit) {
    this.limit = Math.min(limit, Long.MAX_VALUE / 4);
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Memory that a connection needs in order to go on may pass the limit by a quarter, or 1 MiB. */
  public boolean canOverdraw(long amount) {
    return used.get() + amount <= limit + Math.max(limit / 4, 1 << 20);
  }

  /** Counts an amount that is in no share, or gives it back if negative. Any thread may. */
  public void charge(long amount) {
    used.addAndGet(amount);
  }

  public String noRoomFor(long bytes) {
    return "no room for " + bytes + " bytes (maxBufferedBytes: " + this + ")";
  }

  @Override
  public String toString() {
    return used.get() + " of " + limit + " in use";
  }

  public Share newShare() {
    return newShare(() -> true);
  }

  /** A share that asserts that only its owner takes from it. */
  public Share newShare(BooleanSupplier isOwner) {
    return new Share(isOwner);
  }

  /** What one connection holds. Owned by its event loop. */
  public final class Share {
    private final AtomicLong charged = new AtomicLong();
    private final BooleanSupplier isOwner;
    private long held;

    private Share(BooleanSupplier isOwner) {
      this.isOwner = isOwner;
    }

    public boolean fits(long amount) {
      return fits(amount, 0);
    }

    /**
     * As if this share held {@code alsoHeld} more, which {@code amount} includes. Any thread may
     * ask, since {@code held} is written before {@code used} and read after it.
     */
    public boolean fits(long amount, long alsoHeld) {
      long left = limit - used.get() - amount;
      return left >= 0 && held + charged.get() + alsoHeld < 3 * (left + 1);
    }

    public boolean tryTake(long amount) {
      boolean fits = fits(amount);
      if (fits) {
        take(amount);
      }
      return fits;
    }

    public boolean canOverdraw(long amount) {
      return Budget.this.canOverdraw(amount);
    }

    /** Counts an amount whether or not it fits. */
    public void take(long amount) {
      assert isOwner.getAsBoolean();
      held += amount;
      used.addAndGet(amount);
    }

    /** Like {@link #take}, or {@link #giveBack} if negative, but any thread may. */
    public void charge(long amount) {
      charged.addAndGet(amount);
      used.addAndGet(amount);
    }

    public void giveBack(long amount) {
      take(-amount);
    }

    public String noRoomFor(long bytes) {
      return "no room for " + bytes + " bytes (maxBufferedBytes: " + this + ")";
    }

    /** The numbers behind a refusal. */
    @Override
    public String toString() {
      return Budget.this + ", " + (held + charged.get()) + " of them for this peer";
    }
  }
}
