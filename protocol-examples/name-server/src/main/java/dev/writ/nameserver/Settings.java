package dev.writ.nameserver;

import dev.writ.nameserver.raft.Membership;
import dev.writ.nameserver.raft.Peer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a daemon is to run.
 *
 * @param host the address to listen on
 * @param port the clients' port, or 0 for any
 * @param membership null for a server that runs alone
 * @param insecure whether anyone on the network may call it
 */
public record Settings(
    Path data, String host, int port, @Nullable Membership membership, boolean insecure) {

  /** A server that runs alone on loopback. */
  public static Settings alone(Path data, int port) {
    return new Settings(data, "127.0.0.1", port, null, false);
  }

  /** Refuses to put an unguarded port on the network unless that was asked for. */
  void checkExposure() throws IOException {
    if (insecure) {
      return;
    }
    boolean loopback = isLoopback(host);
    if (membership != null && membership.tls() == null) {
      for (Peer peer : membership.peers()) {
        if (!loopback || !isLoopback(peer.host())) {
          throw new IOException(
              "off loopback, members need --peer-cert, --peer-key and --peer-ca, or --insecure");
        }
      }
    }
    if (!loopback) {
      throw new IOException(
          "anyone who reaches " + host + " could change any name; pass --insecure to allow that");
    }
  }

  private static boolean isLoopback(String host) throws IOException {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw new IOException("cannot find the host " + host, e);
    }
  }
}
