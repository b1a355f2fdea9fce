package dev.writ.nameserver.cluster;

import static dev.writ.nameserver.Mirror.patiently;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.client.RpcClient;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.nameserver.Certificates;
import dev.writ.nameserver.LocalRegistry;
import dev.writ.nameserver.NameServer;
import dev.writ.nameserver.Ports;
import dev.writ.nameserver.Settings;
import dev.writ.nameserver.raft.Membership;
import dev.writ.nameserver.raft.Peer;
import dev.writ.nameserver.raft.PeerService;
import dev.writ.rpc.Protocol;
import dev.writ.security.ClientSecurity;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members come and go, in one JVM. */
@Execution(ExecutionMode.CONCURRENT)
class MembershipTest {
  @Protocol(name = PeerService.NAME, version = 1)
  public interface Probe {
    PeerService.Introduction introduce();
  }

  @TempDir Path dir;

  private final Peer a = newPeer();
  private final Peer b = newPeer();
  private final Peer c = newPeer();
  private final List<Peer> founders = List.of(a, b, c);
  private final Map<Peer, NameServer> running = new HashMap<>();
  private Membership.Tls tls;

  @AfterEach
  void stopAll() {
    running.values().forEach(NameServer::close);
  }

  @Test
  void membersAgreeOverMutualTlsAndHearNoOneElse() throws Exception {
    Membership.Tls ours = Certificates.selfSigned(dir, "member");
    Membership.Tls stranger = Certificates.selfSigned(dir, "stranger");
    tls = ours;
    found("secured");
    try (NameClient names = NameClient.connect(a.target())) {
      assertThat(names.bindIfAbsent(Entry.of("/a", "h:1"))).isTrue();
    }

    ClientSecurity strangers =
        ClientSecurity.builder()
            .mutualTls(stranger.certificate(), stranger.key(), ours.authority())
            .build();
    for (RpcClient.Builder outsider :
        List.of(RpcClient.builder(), RpcClient.builder().security(strangers))) {
      try (RpcClient client = outsider.build()) {
        assertThatThrownBy(() -> client.proxy(Probe.class, a.raftAddress()).introduce())
            .hasMessageContaining("UNAUTHENTICATED");
      }
    }
  }

  @Test
  void lostMembersAreReplacedFromASnapshot() throws Exception {
    found("first");
    List<Entry> entries =
        IntStream.range(100, 400)
            .mapToObj(
                i -> Entry.of("/n/" + i, "h:1").withMetadata(Map.of("padding", "x".repeat(4000))))
            .toList();
    try (NameClient names = NameClient.connect(a.target())) {
      names.bindAll(entries);
      running.values().forEach(NameServer::snapshot);

      Peer d = newPeer();
      List<Peer> after = List.of(a, b, d);
      assertThatThrownBy(() -> start(d, after, "d").get())
          .hasMessageContaining(c + " is still running");
      running.get(c).close();
      start(d, after, "d").get();
      start(a, after, "a-with-a-new-disk").get();

      // Only the two newcomers are left, and they have everything.
      running.get(b).close();
      assertThat(names.list("/")).isEqualTo(entries);
      assertThat(names.status().stream().filter(s -> s.role() == MemberStatus.Role.LEADER))
          .singleElement()
          .satisfies(
              s -> assertThat(s.members()).containsExactly(a.target(), b.target(), d.target()));
    }
  }

  /**
   * Ratis goes wrong in one way when the log that ends is of one entry, and in another after that.
   */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aMemberWhoseLogEndsWhereTheLeadersBeginsIsCaughtUp(int earlierWrites) throws Exception {
    found("m");
    try (NameClient names = NameClient.connect(a.target())) {
      IntStream.range(0, earlierWrites).forEach(i -> names.bind("/a", "h:2"));
      Peer away = leader(names);
      List<Peer> others = founders.stream().filter(p -> !p.equals(away)).toList();
      running.get(away).close();
      names.bind("/a", "h:1");
      // A snapshot drops the first term's segment, and a new leader has sent nothing from it.
      for (Peer peer : others) {
        running.get(peer).snapshot();
        start(peer, founders, "m" + peer.port()).get();
      }
      names.bind("/b", "h:1");

      start(away, founders, "m" + away.port()).get();
      patiently().until(() -> names.status().stream().allMatch(s -> s.names() == 2));
    }
  }

  @Test
  void aSnapshotThatHasRottedOnTheLeadersDiskIsRefused() throws Exception {
    found("m");
    try (NameClient names = NameClient.connect(a.target())) {
      names.bind("/rotting", "h:1");
      patiently().until(() -> names.status().stream().allMatch(s -> s.names() == 1));
    }
    running.values().forEach(NameServer::snapshot);
    for (Peer peer : founders) {
      Path snapshot = fileOf(peer, "snapshot\\.\\d+_\\d+");
      Files.writeString(
          snapshot,
          Files.readString(snapshot, ISO_8859_1).replace("rotting", "rotted!"),
          ISO_8859_1);
    }

    var unused = start(c, founders, "new-disk");
    assertThatThrownBy(running.get(c)::awaitStop)
        .hasMessageContaining("the leader sent a snapshot that is unsound");
  }

  /** It can have voted for its heir only while its Raft port was open. */
  @Test
  void aLeaderThatStopsHandsOver() throws Exception {
    found("m");
    try (NameClient names = NameClient.connect(a.target())) {
      // On a busy machine the heir may win before the old leader's vote, or run out of time.
      for (int tries = 1; ; tries++) {
        Peer old = leader(names);
        running.get(old).close();
        Properties meta = new Properties();
        meta.load(new StringReader(Files.readString(fileOf(old, "raft-meta"))));
        String vote = meta.getProperty("votedFor");
        if (!vote.isEmpty() && !vote.equals(old.toString())) {
          return;
        }
        assertThat(tries).as("stops without a hand-over").isLessThan(8);
        start(old, founders, "m" + old.port()).get();
      }
    }
  }

  @Test
  void aDirectoryOfAnEarlierClusterOnTheSameAddressesIsRefused() throws Exception {
    found("earlier");
    found("later");
    Path earlier = dir.resolve("earlier" + a.port());
    Path before = LocalRegistry.copy(earlier, dir.resolve("before"));

    assertThatThrownBy(() -> start(a, founders, "earlier" + a.port()).get())
        .hasMessageContaining("belongs to another cluster");
    try (Stream<Path> files = Files.walk(earlier)) {
      files
          .filter(Files::isRegularFile)
          .forEach(
              file ->
                  assertThat(file)
                      .hasSameBinaryContentAs(before.resolve(earlier.relativize(file))));
    }
  }

  private Peer leader(NameClient names) {
    String leader = Trio.awaitLeader(names);
    return founders.stream().filter(peer -> peer.target().equals(leader)).findAny().orElseThrow();
  }

  private Path fileOf(Peer peer, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(dir.resolve("m" + peer.port()))) {
      return files
          .filter(file -> file.getFileName().toString().matches(pattern))
          .findAny()
          .orElseThrow();
    }
  }

  private void found(String name) throws Exception {
    stopAll();
    List<FutureTask<Void>> starts = new ArrayList<>();
    for (Peer peer : founders) {
      starts.add(start(peer, founders, name + peer.port()));
    }
    for (FutureTask<Void> start : starts) {
      start.get();
    }
    try (NameClient names = NameClient.connect(a.target())) {
      Trio.awaitLeader(names);
    }
  }

  /** Stops whatever runs on the peer's ports first. */
  private FutureTask<Void> start(Peer self, List<Peer> peers, String data) throws Exception {
    if (running.containsKey(self)) {
      running.get(self).close();
    }
    NameServer server =
        new NameServer(
            new Settings(
                dir.resolve(data),
                self.host(),
                self.port(),
                new Membership(self, peers, tls),
                null,
                false));
    running.put(self, server);
    FutureTask<Void> start =
        new FutureTask<>(
            () -> {
              server.start();
              return null;
            });
    new Thread(start).start();
    return start;
  }

  private static Peer newPeer() {
    return new Peer("127.0.0.1", Ports.free(), Ports.free());
  }
}
