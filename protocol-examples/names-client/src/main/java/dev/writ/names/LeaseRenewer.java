package dev.writ.names;

import dev.writ.names.protocol.NameService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps all the leases of one client, with one thread and few calls. Thread-safe. */
final class LeaseRenewer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaseRenewer.class);
  private static final long ROUND_MILLIS = 200;

  /** Short, because a server that is shutting down waits for it. */
  private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(3);

  private final NameClient names;
  private final Cluster cluster;
  private final ScheduledExecutorService thread = Timers.start("writ-names-leases");
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean started = new AtomicBoolean();
  private boolean failing; // owned by the thread

  LeaseRenewer(NameClient names, Cluster cluster) {
    this.names = names;
    this.cluster = cluster;
  }

  /**
   * Binds a new lease and renews it from then on. False if it is exclusive and the name is taken.
   */
  boolean acquire(Lease lease) {
    if (!bind(lease)) {
      return false;
    }
    leases.add(lease);
    if (started.compareAndSet(false, true)) {
      Timers.after(thread, ROUND_MILLIS, this::round);
    }
    return true;
  }

  boolean renews(Lease lease) {
    return leases.contains(lease);
  }

  void release(Lease lease) {
    if (leases.remove(lease)) {
      unbind(List.of(lease));
    }
  }

  private boolean bind(Lease lease) {
    long sentAt = System.nanoTime();
    if (!lease.isExclusive()) {
      names.bind(lease.entry());
    } else if (!names.bindIfAbsent(lease.entry())) {
      return false;
    }
    lease.confirmed(sentAt);
    return true;
  }

  private void round() {
    try {
      List<Lease> lost = new ArrayList<>();
      pages(leases.stream().filter(Lease::isDue).toList())
          .forEach(page -> lost.addAll(renew(page)));
      try {
        bindAgain(lost);
      } finally {
        // A lease that was closed meanwhile may have been released just before it was bound again.
        unbind(lost.stream().filter(lease -> !renews(lease)).toList());
      }
      failing = false;
    } catch (RuntimeException e) {
      if (!failing && !thread.isShutdown()) {
        LOG.warn("Cannot renew leases, and will keep trying: {}", e.getMessage());
      }
      failing = true;
    }
    Timers.after(thread, ROUND_MILLIS, this::round);
  }

  /** Returns the leases that the registry no longer has. */
  private List<Lease> renew(List<Lease> due) {
    long sentAt = System.nanoTime();
    Set<Long> unknown =
        new HashSet<>(cluster.call(Member.ATTEMPT, leader -> leader.renew(ids(due))));
    List<Lease> lost = new ArrayList<>();
    for (Lease lease : due) {
      if (unknown.contains(lease.entry().lease())) {
        lease.lost();
        lost.add(lease);
      } else {
        lease.confirmed(sentAt);
      }
    }
    return lost;
  }

  /** The next round's renewal confirms what this binds. */
  private void bindAgain(List<Lease> lost) {
    names.bindVacant(
        lost.stream().filter(lease -> !lease.isExclusive()).map(Lease::entry).toList());
    // These take a write each, and must not keep the other leases waiting for long.
    long stop = System.nanoTime() + Duration.ofMillis(ROUND_MILLIS).toNanos();
    for (Lease lease : lost) {
      if (lease.isExclusive()
          && System.nanoTime() - stop < 0
          && names.lookup(lease.entry().name()).isEmpty()) {
        bind(lease);
      }
    }
  }

  private void unbind(List<Lease> closed) {
    try {
      for (List<Lease> page : pages(closed)) {
        cluster.call(
            RELEASE_PATIENCE,
            leader -> {
              leader.release(ids(page));
              return true;
            });
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot release {} leases, which will expire: {}", closed.size(), e.getMessage());
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    List<Lease> all = List.copyOf(leases);
    leases.clear();
    unbind(all);
  }

  private static List<Long> ids(List<Lease> leases) {
    return leases.stream().map(lease -> lease.entry().lease()).toList();
  }

  private static List<List<Lease>> pages(List<Lease> all) {
    List<List<Lease>> pages = new ArrayList<>();
    for (int from = 0; from < all.size(); from += NameService.MAX_PAGE) {
      pages.add(all.subList(from, Math.min(from + NameService.MAX_PAGE, all.size())));
    }
    return pages;
  }
}
