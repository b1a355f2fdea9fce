package dev.writ.nameserver.cluster;

import static dev.writ.nameserver.Mirror.patiently;

import dev.writ.names.NameClient;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.nameserver.Daemon;
import dev.writ.nameserver.Ports;
import dev.writ.testkit.Relay;
import dev.writ.testkit.Relay.Direction;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Three real daemons whose network can be cut. Their peers are all on {@code localhost}, which each
 * daemon's own hosts file maps to another loopback address, where its own {@link Relay}s listen.
 */
final class Trio implements AutoCloseable {
  final List<Daemon> members = new ArrayList<>();

  private final Map<List<Integer>, Relay> relays = new HashMap<>();
  private final NameClient observer;

  Trio(Path dir) throws IOException {
    int[] ports = {Ports.free(), Ports.free(), Ports.free()};
    int[] raftPorts = {Ports.free(), Ports.free(), Ports.free()};
    List<String> peers = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      peers.add("localhost:" + ports[i] + ":" + raftPorts[i]);
    }
    for (int i = 0; i < 3; i++) {
      String side = "127.0.0.1" + i;
      for (int j = 0; j < 3; j++) {
        if (j != i) {
          InetSocketAddress at = new InetSocketAddress(side, raftPorts[j]);
          relays.put(List.of(i, j), Relay.to("127.0.0.1:" + raftPorts[j], at));
        }
      }
      Path hosts = Files.writeString(dir.resolve("hosts" + i), side + " localhost\n");
      members.add(
          new Daemon(
              dir.resolve("member" + i),
              ports[i],
              List.of("-Djdk.net.hosts.file=" + hosts),
              List.of("--host", "127.0.0.1", "--peers", String.join(",", peers))));
    }
    observer = NameClient.connect(servers());
  }

  void start() throws IOException {
    for (Daemon member : members) {
      member.start();
    }
    for (Daemon member : members) {
      member.awaitListening();
    }
  }

  String servers() {
    return members.stream()
        .map(member -> "localhost:" + member.port())
        .collect(Collectors.joining(","));
  }

  /** Waits until one leads and two follow in one term, and returns the leader. */
  Daemon awaitCalm() {
    String leader = awaitLeader(observer);
    return members.stream()
        .filter(member -> leader.endsWith(":" + member.port()))
        .findAny()
        .orElseThrow();
  }

  static String awaitLeader(NameClient names) {
    List<MemberStatus> all = patiently().until(names::status, Trio::isCalm);
    return all.stream().filter(s -> s.role() == Role.LEADER).findAny().orElseThrow().member();
  }

  private static boolean isCalm(List<MemberStatus> all) {
    return all.stream()
            .map(MemberStatus::role)
            .sorted()
            .toList()
            .equals(List.of(Role.FOLLOWER, Role.FOLLOWER, Role.LEADER))
        && all.stream().map(MemberStatus::term).distinct().count() == 1;
  }

  /** Cuts a member off from the others, but not from clients. */
  void isolate(Daemon member) {
    int index = members.indexOf(member);
    relays.forEach(
        (ends, relay) -> {
          if (ends.contains(index)) {
            relay.hold(Direction.TO_SERVER);
            relay.hold(Direction.TO_CLIENT);
          }
        });
  }

  void heal() {
    relays.values().forEach(Relay::heal);
  }

  @Override
  public void close() throws IOException {
    observer.close();
    members.forEach(Daemon::kill);
    for (Relay relay : relays.values()) {
      relay.close();
    }
  }
}
