package dev.writ.names;

import java.security.SecureRandom;
import java.time.Duration;

/**
 * An entry that stays bound while this process lives and reaches the registry. If it is lost
 * anyway, it is bound again. Thread-safe: once it is bound, only the renewing thread changes it.
 */
public final class Lease implements AutoCloseable {
  /** How long an entry outlives its holder, unless another time is given. */
  public static final Duration DEFAULT_TIME = Duration.ofSeconds(10);

  private static final SecureRandom IDS = new SecureRandom();

  private final LeaseRenewer renewer;
  private final boolean exclusive;
  private volatile Entry entry;
  private volatile long confirmedAt;
  private volatile boolean bound;

  Lease(LeaseRenewer renewer, Entry entry, Duration time, boolean exclusive) {
    this.renewer = renewer;
    this.exclusive = exclusive;
    this.entry = withNewId(entry, time);
  }

  /** The entry as it is bound. */
  public Entry entry() {
    return entry;
  }

  /** Whether the registry has confirmed the lease so lately that it cannot have expired. */
  public boolean isHeld() {
    return renewer.renews(this) && confirmedWithin(entry.leaseTime());
  }

  /** Unbinds the entry. If the registry is out of reach, the lease is left to expire. */
  @Override
  public void close() {
    renewer.release(this);
  }

  /** Whether it may only be bound while the name has no other address. */
  boolean isExclusive() {
    return exclusive;
  }

  boolean isDue() {
    return !confirmedWithin(entry.leaseTime().dividedBy(3));
  }

  /** The time is that of sending the request, because the registry counts from no earlier. */
  void confirmed(long sentAt) {
    confirmedAt = sentAt;
    bound = true;
  }

  /** Takes a new id, so that the expiry of the old one cannot remove the entry once it is back. */
  void lost() {
    bound = false;
    entry = withNewId(entry, entry.leaseTime());
  }

  private boolean confirmedWithin(Duration time) {
    return bound && System.nanoTime() - confirmedAt < time.toNanos();
  }

  private static Entry withNewId(Entry entry, Duration time) {
    return entry.withLease(IDS.nextLong() | 1, time);
  }
}
