package dev.writ.nameserver;

import com.google.common.collect.Lists;
import dev.writ.names.Entry;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.names.protocol.NameService;
import dev.writ.names.protocol.UnconfirmedException;
import dev.writ.nameserver.raft.Replica;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import dev.writ.rpc.RpcException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Times the leases, on the leader alone: renewals stay out of the log, and only an expiry goes in.
 * Guarded by its own lock.
 *
 * <p>Its clock is the count of {@link #tick}s, so time in which the daemon stood still is charged
 * to no holder. A new leader knows nothing of past renewals, and starts every lease afresh.
 */
final class LeaseKeeper {
  static final Duration TICK = Duration.ofMillis(250);

  /** What a holder is given on top to find a new leader, or to reconnect. */
  static final Duration GRACE = Duration.ofSeconds(5);

  private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);

  private final Registry registry;
  private Map<Long, Long> lastTickByLease = new HashMap<>();
  private long now;
  private long term = -1;

  LeaseKeeper(Registry registry) {
    this.registry = registry;
  }

  /** Returns the leases that hold nothing, or are past saving because their expiry is under way. */
  synchronized List<Long> renew(List<Long> leases, long term) {
    beginIfNew(term);
    List<Long> lost = new ArrayList<>();
    for (long lease : leases) {
      Entry entry = registry.heldBy(lease);
      if (entry == null || lastTickByLease.getOrDefault(lease, now) < now) {
        lost.add(lease);
      } else {
        lastTickByLease.put(lease, after(entry.leaseTime()));
      }
    }
    return lost;
  }

  /** To be called at each {@link #TICK}: on the leader, releases the leases that have run out. */
  void expire(Replica replica) {
    // A stalled log holds up the holders' renewals, so that time is not charged to them.
    if (replica.role() != Role.LEADER || replica.isStalledFor(TICK)) {
      return;
    }
    List<Long> expired = tick(replica.term());
    try {
      for (List<Long> page : Lists.partition(expired, NameService.MAX_PAGE)) {
        replica.write(new Write(null, new Command.Release(page)));
      }
    } catch (UnconfirmedException | RpcException e) {
      LOG.info("Leaving {} expired leases for later: {}", expired.size(), e.getMessage());
    }
  }

  /** Advances the clock of this term's leader, and returns the leases that have run out. */
  synchronized List<Long> tick(long term) {
    beginIfNew(term);
    now++;
    Map<Long, Long> live = new HashMap<>();
    List<Long> expired = new ArrayList<>();
    for (Entry entry : registry.leased()) {
      long lastTick = lastTickByLease.getOrDefault(entry.lease(), after(entry.leaseTime()));
      live.put(entry.lease(), lastTick);
      if (lastTick < now) {
        expired.add(entry.lease());
      }
    }
    lastTickByLease = live;
    return expired;
  }

  private void beginIfNew(long term) {
    if (term > this.term) {
      this.term = term;
      registry
          .leased()
          .forEach(e -> lastTickByLease.put(e.lease(), after(e.leaseTime().plus(GRACE))));
    }
  }

  /** Rounded up, since the next tick may be a moment away. */
  private long after(Duration time) {
    return now + (time.toMillis() + TICK.toMillis() - 1) / TICK.toMillis();
  }
}
