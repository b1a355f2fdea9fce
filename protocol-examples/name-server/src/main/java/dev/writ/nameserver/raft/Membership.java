package dev.writ.nameserver.raft;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A member's place in a cluster, as its command line gives it. {@code peers} includes itself. */
public record Membership(Peer self, List<Peer> peers, @Nullable Tls tls) {
  /** PEM files: a member's certificate and key, and the authority that signs members only. */
  public record Tls(Path certificate, Path key, Path authority) {}

  public Membership {
    peers = peers.stream().sorted(Comparator.comparing(Peer::toString)).toList();
    if (peers.size() != 3 && peers.size() != 5) {
      throw new IllegalArgumentException(
          "a cluster has 3 or 5 members, but --peers lists " + peers.size());
    }
    long addresses =
        peers.stream()
            .flatMap(peer -> Stream.of(peer.target(), peer.raftAddress()))
            .distinct()
            .count();
    if (addresses != 2L * peers.size()) {
      throw new IllegalArgumentException("--peers uses one host and port twice");
    }
  }

  /** The members as the data directory and Ratis name them. */
  public List<String> ids() {
    return peers.stream().map(Peer::toString).toList();
  }
}
