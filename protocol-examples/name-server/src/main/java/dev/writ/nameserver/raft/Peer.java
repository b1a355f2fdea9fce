package dev.writ.nameserver.raft;

import dev.writ.names.Addresses;
import dev.writ.names.Names;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.protocol.RaftPeer;

/** A member's addresses: clients call {@code port}, and the other members {@code raftPort}. */
public record Peer(String host, int port, int raftPort) {
  private static final Pattern FORM = Pattern.compile("([^/]+):(\\d{1,5}):(\\d{1,5})");

  /** Parses {@code HOST:PORT:RAFTPORT}. */
  public static Peer parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + Names.printable(text) + "\" is not HOST:PORT:RAFTPORT");
    }
    Peer peer =
        new Peer(
            parts.group(1), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
    Addresses.check(peer.target());
    Addresses.check(peer.raftAddress());
    return peer;
  }

  /** Ratis's id for a member is all of its addresses, so its list of members is all we need. */
  static Peer of(RaftPeer member) {
    return parse(member.getId().toString());
  }

  static List<RaftPeer> toRaft(List<String> ids) {
    return ids.stream()
        .map(id -> RaftPeer.newBuilder().setId(id).setAddress(parse(id).raftAddress()).build())
        .toList();
  }

  public String target() {
    return host + ":" + port;
  }

  public String raftAddress() {
    return host + ":" + raftPort;
  }

  @Override
  public String toString() {
    return target() + ":" + raftPort;
  }
}
