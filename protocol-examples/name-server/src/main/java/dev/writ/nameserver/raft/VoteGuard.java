package dev.writ.nameserver.raft;

import dev.writ.nameserver.raft.Testimony.Place;
import dev.writ.nameserver.storage.Marks;
import dev.writ.nameserver.storage.Recovery;
import java.io.IOException;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.ratis.server.protocol.TermIndex;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a member that may have forgotten something out of elections. Raft trusts each member to
 * remember what it has vouched for, and one on an old copy of its directory does not. Guarded by
 * its own lock.
 *
 * <p>From its start until a leader has brought it up to date, a member
 *
 * <ul>
 *   <li>exchanges votes only with a peer that has told it what it knows;
 *   <li>takes no part at all, if a peer has heard a higher {@linkplain Marks mark} than it has;
 *   <li>helps no one, itself included, whose log ends below its floor: an entry that a peer knows
 *       to be committed, or that may have been cut from the end of its own log.
 * </ul>
 */
final class VoteGuard {
  private static final Logger LOG = LoggerFactory.getLogger(VoteGuard.class);

  interface Store {
    void save(Marks marks) throws IOException;
  }

  private final Store store;
  private final Clock clock;
  private final Map<String, TermIndex> lastOfPeers = new HashMap<>();
  private Marks marks;

  /** Only these may be told: a peer must never hear a mark that a restart would forget. */
  private Marks stored;

  private volatile boolean caughtUp;
  private volatile boolean unsureOfMembers;

  VoteGuard(Recovery recovery, Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
    this.marks = recovery.marks();
    this.stored = marks;
  }

  /** Throws unless a vote may pass between this member and a peer, for a log that ends so. */
  synchronized void checkVote(String peer, TermIndex candidate) throws IOException {
    checkNotStale();
    if (!caughtUp && !hasAnswered(peer)) {
      throw new IOException(peer + " has not yet said whether this member's data is current");
    }
    if (candidate.compareTo(marks.floor()) < 0) {
      throw new IOException("the candidate lacks entry " + marks.floor());
    }
  }

  /** Throws unless this member may ask for votes. */
  void checkMayStand() throws IOException {
    checkNotStale();
    if (unsureOfMembers) {
      throw new IOException("this member is replacing the end of its log");
    }
  }

  /** While Ratis's list of members may be behind the log, it would count the wrong votes. */
  void setUnsureOfMembers(boolean unsure) {
    unsureOfMembers = unsure;
  }

  private synchronized void checkNotStale() throws IOException {
    if (marks.stale()) {
      throw new IOException("this member takes no part in elections until it has caught up");
    }
  }

  /** A member that has forgotten a later term must not help its deposed leader to go on. */
  void checkLeader(long term) throws IOException {
    if (!caughtUp && term < floor().getTerm()) {
      throw new IOException("there has been a leader since term " + term);
    }
  }

  /** This member leads, or has all that its leader has committed. */
  void catchUp(Collection<String> peers) {
    if (!caughtUp) {
      synchronized (this) {
        if (marks.stale()) {
          LOG.info("This member has caught up, and takes part in elections");
        }
        caughtUp = true;
        marks = marks.withStale(false).withFloor(TermIndex.INITIAL_VALUE);
        advance(peers);
      }
    }
  }

  boolean isCaughtUp() {
    return caughtUp;
  }

  /**
   * Makes every copy of the directory so far an old one. The clock lifts the marks above any that a
   * forgotten run has told to a peer that is away; that is only right once this one has caught up.
   */
  synchronized void advance(Collection<String> peers) {
    if (caughtUp) {
      change(marks.advanced(peers, clock.millis()));
    }
  }

  synchronized long markFor(String peer) {
    return stored.toldTo(peer);
  }

  synchronized boolean hasAnswered(String peer) {
    return lastOfPeers.containsKey(peer);
  }

  /** Notes a peer's mark, and answers with what this member's log holds. */
  synchronized Testimony testify(String peer, long mark, TermIndex committed, TermIndex last) {
    if (mark > marks.heardFrom(peer)) {
      change(marks.withHeard(peer, mark));
    }
    return new Testimony(
        marks.heardFrom(peer), Place.of(committed), marks.stale() ? Place.HIGHEST : Place.of(last));
  }

  /** Takes a peer's answer. */
  synchronized void weigh(String peer, Testimony testimony) {
    Marks next = marks;
    boolean first = lastOfPeers.put(peer, testimony.last().toRatis()) == null;
    boolean behind = testimony.heard() > marks.toldTo(peer);
    if (behind) {
      if (!marks.stale()) {
        LOG.warn(
            "This directory is an old copy: {} has met a later state of it. This member will not"
                + " vote until a leader has brought it up to date",
            peer);
      }
      caughtUp = false;
      next = next.withStale(true);
    }
    if (first || behind) {
      next = next.advanced(List.of(peer), testimony.heard() + 1);
    }
    if (!caughtUp) {
      next = next.withFloorAtLeast(testimony.committed().toRatis());
    }
    change(next);
  }

  /**
   * A committed entry is in the logs of at least half of these other members, so more than half of
   * them cannot all lack it. If so many end below the floor, no leader needs what lies between.
   */
  synchronized void lowerFloor(Collection<String> peers) {
    peers.stream()
        .map(lastOfPeers::get)
        .filter(Objects::nonNull)
        .sorted()
        .skip(peers.size() / 2)
        .findFirst()
        .filter(highest -> highest.compareTo(marks.floor()) < 0)
        .ifPresent(highest -> change(marks.withFloor(highest)));
  }

  private synchronized TermIndex floor() {
    return marks.floor();
  }

  /** A full disk must not stop the member, so what cannot be stored holds for this run alone. */
  private void change(Marks next) {
    marks = next;
    if (!next.equals(stored)) {
      try {
        store.save(next);
        stored = next;
      } catch (IOException e) {
        LOG.debug("Could not store the marks", e);
      }
    }
  }
}
