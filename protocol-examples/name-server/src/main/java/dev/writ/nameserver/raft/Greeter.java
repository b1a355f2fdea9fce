package dev.writ.nameserver.raft;

import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.nameserver.raft.Testimony.Place;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.server.protocol.TermIndex;

/**
 * Tells the peers this member's marks, and brings their answers to its {@link VoteGuard}. One
 * thread at a time calls it.
 */
final class Greeter {
  /** While the log grows, a copy of the directory that is older than this is noticed. */
  private static final Duration MARK_INTERVAL = Duration.ofSeconds(1);

  /** Stands for a member of a release that has no marks. */
  private static final Testimony KNOWS_NOTHING =
      new Testimony(0, Place.of(TermIndex.INITIAL_VALUE), Place.HIGHEST);

  private final UUID cluster;
  private final String self;
  private final Replica replica;
  private final VoteGuard guard;
  private final PeerNetwork network;
  private final Map<String, CompletableFuture<?>> underWay = new ConcurrentHashMap<>();
  private final Map<String, Long> delivered = new ConcurrentHashMap<>();
  private long markedAt = System.nanoTime();
  private TermIndex marked = TermIndex.INITIAL_VALUE;

  Greeter(UUID cluster, String self, Replica replica, VoteGuard guard, PeerNetwork network) {
    this.guard = guard;
    this.cluster = cluster;
    this.self = self;
    this.replica = replica;
    this.network = network;
  }

  /** Greets these peers, and waits until they have answered or failed to. */
  void greetNow(Collection<Peer> peers) {
    // The first answer makes a new mark, which the second greeting tells.
    for (int round = 0; round < 2; round++) {
      peers.stream().map(peer -> greet(peer.toString())).toList().forEach(CompletableFuture::join);
    }
  }

  /** Greets each peer that has not answered, or has yet to hear the newest mark. */
  void keepUp() throws IOException {
    List<String> peers = replica.otherMembers();
    if (replica.role() == Role.LEADER) {
      guard.catchUp(peers);
    }
    guard.lowerFloor(peers);
    TermIndex last = replica.lastEntry();
    if (!last.equals(marked) && System.nanoTime() - markedAt > MARK_INTERVAL.toNanos()) {
      guard.advance(peers);
      marked = last;
      markedAt = System.nanoTime();
    }
    for (String peer : peers) {
      if (delivered.getOrDefault(peer, -1L) != guard.markFor(peer)) {
        underWay.compute(peer, (id, old) -> old == null || old.isDone() ? greet(id) : old);
      }
    }
  }

  /** The future never fails. */
  private CompletableFuture<?> greet(String peer) {
    long mark = guard.markFor(peer);
    return network
        .send(peer, PeerNetwork.PROMPT, service -> service.greet(cluster, self, mark))
        .whenComplete(
            (testimony, failure) -> {
              if (failure == null || PeerNetwork.isUnimplemented(failure)) {
                guard.weigh(peer, failure == null ? testimony : KNOWS_NOTHING);
                delivered.put(peer, mark);
              }
            })
        .handle((testimony, failure) -> failure == null);
  }
}
