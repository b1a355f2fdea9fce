package dev.writ.cli;

import dev.writ.nameserver.raft.Membership;
import dev.writ.nameserver.raft.Peer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The options that make the daemon a member of a cluster. */
final class ClusterOptions {
  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "HOST:PORT:RAFTPORT",
      description = "All 3 or 5 members of the cluster, this one included.")
  @Nullable List<String> peers;

  @ArgGroup(exclusive = false, heading = "%nMutual TLS between members, from PEM files:%n")
  @Nullable PeerTls tls;

  @SuppressWarnings("NullAway.Init")
  static final class PeerTls {
    @Option(
        names = "--peer-cert",
        required = true,
        paramLabel = "FILE",
        description = "This member's certificate, which names its host in --peers.")
    Path certificate;

    @Option(
        names = "--peer-key",
        required = true,
        paramLabel = "FILE",
        description = "Its private key.")
    Path key;

    @Option(
        names = "--peer-ca",
        required = true,
        paramLabel = "FILE",
        description = "The authority that signs the members, and no one else.")
    Path authority;
  }

  /** Null for a server that runs alone. The host may be left out if the port is enough. */
  @Nullable Membership membershipAt(@Nullable String host, int port) {
    if (peers == null) {
      if (tls != null) {
        throw new IllegalArgumentException("--peer-cert is for a cluster; give --peers too");
      }
      return null;
    }
    List<Peer> all = peers.stream().map(Peer::parse).toList();
    List<Peer> matches = all.stream().filter(peer -> peer.port() == port).toList();
    if (matches.size() > 1 && host != null) {
      matches =
          matches.stream()
              .filter(peer -> unbracketed(peer.host()).equals(unbracketed(host)))
              .toList();
    }
    if (matches.size() != 1) {
      throw new IllegalArgumentException("--port and --host must pick out this member in --peers");
    }
    return new Membership(
        matches.get(0),
        all,
        tls == null ? null : new Membership.Tls(tls.certificate, tls.key, tls.authority));
  }

  static String unbracketed(String host) {
    return host.replaceAll("[\\[\\]]", "");
  }
}
