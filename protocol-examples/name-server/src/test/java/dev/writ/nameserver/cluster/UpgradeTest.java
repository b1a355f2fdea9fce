package dev.writ.nameserver.cluster;

import static dev.writ.nameserver.Mirror.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.nameserver.Daemon;
import dev.writ.nameserver.LocalRegistry;
import dev.writ.nameserver.raft.Peer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.ratis.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** From the first release to this one. */
@EnabledOnOs(OS.LINUX)
@Execution(ExecutionMode.CONCURRENT)
class UpgradeTest {
  /** Of {@code format-1/cluster}, on addresses that no other test uses. */
  private static final List<Peer> FIXTURE =
      List.of(
          Peer.parse("127.0.0.71:17421:17431"),
          Peer.parse("127.0.0.72:17422:17432"),
          Peer.parse("127.0.0.73:17423:17433"));

  private static final List<Entry> STORED =
      List.of(
          Entry.of("/after-the-snapshot", "h:1"),
          Entry.of("/if-absent", "unix:///run/a"),
          Entry.of("/leased", "h:1").withLease(7, Duration.ofHours(1)),
          Entry.of("/replaced", "h:2"),
          Entry.of("/without-the-third", "h:1"),
          Entry.of("/服务/挨拶", "[::1]:9000").withWeight(5).withMetadata(Map.of("zone", "東")));

  @TempDir Path dir;

  private final List<Peer> peers = LocalCluster.newPeers("127.0.0.1", 3);
  private final Map<Peer, Daemon> members = new HashMap<>();

  /**
   * Every release must open the fixture: never rewrite it. The third member stopped first, and
   * lacks a write that the other two have. Those were killed.
   */
  @Test
  void anyMajorityOfAClustersDirectoriesOfTheFirstFormatOpensWhole() throws Exception {
    Path fixture = Path.of(getClass().getResource("/format-1/cluster").toURI());
    for (Peer late : FIXTURE) {
      Path copy = LocalRegistry.copy(fixture, dir.resolve("without" + late.port()));
      try (LocalCluster cluster = new LocalCluster(copy, FIXTURE);
          NameClient names = cluster.client()) {
        cluster.start(cluster.except(late));
        assertThat(names.list("/")).isEqualTo(STORED);
        cluster.start(late);
        cluster.assertReplicasEqual();
      }
    }
  }

  /**
   * Under load, and between the upgrades members of both releases are replaced, so that each gets
   * the other's snapshot. {@code -Dwrit.earlier=DIR} names an unpacked archive of an earlier
   * release.
   */
  @Test
  @Timeout(600)
  @EnabledIfSystemProperty(named = "writ.earlier", matches = ".+")
  void aClusterIsUpgradedOneMemberAtATime() throws Exception {
    String earlier = "%1$s/lib/*:%1$s/lib/daemon/*".formatted(System.getProperty("writ.earlier"));
    String current = System.getProperty("java.class.path");
    String servers = peers.stream().map(Peer::target).collect(Collectors.joining(","));
    try (NameClient names = NameClient.connect(servers)) {
      for (Peer peer : peers) {
        members.put(peer, member(peer, earlier).start());
      }
      for (Daemon member : members.values()) {
        member.awaitListening();
      }
      Entry large = Entry.of("/large", "h:1").withMetadata(Map.of("padding", "x".repeat(4000)));
      Workload workload = new Workload(servers);
      try (workload) {
        for (int upgraded = 0; upgraded < peers.size(); upgraded++) {
          restart(peers.get(upgraded), current, /* emptied= */ false, names);
          names.bindAll(IntStream.range(1, 4500).mapToObj(large::withWeight).toList());
          for (int i = 0; i < peers.size(); i++) {
            restart(peers.get(i), i <= upgraded ? current : earlier, /* emptied= */ true, names);
            workload.awaitWrites(20);
          }
        }
      }
      workload.check(names);
      patiently()
          .until(() -> names.status().stream().map(MemberStatus::revision).distinct().count() == 1);
    } finally {
      members.values().forEach(Daemon::kill);
    }
  }

  private void restart(Peer peer, String classPath, boolean emptied, NameClient names)
      throws Exception {
    Daemon old = members.get(peer);
    old.signal("TERM");
    assertThat(old.awaitExit()).isZero();
    names.bind("/meanwhile", "h:1");
    if (emptied) {
      FileUtils.deleteFully(old.data());
    }
    members.put(peer, member(peer, classPath).start());
    members.get(peer).awaitListening();
    Trio.awaitLeader(names);
  }

  private Daemon member(Peer peer, String classPath) {
    String list = peers.stream().map(Peer::toString).collect(Collectors.joining(","));
    return new Daemon(
        dir.resolve("m" + peer.port()),
        peer.port(),
        List.of("-cp", classPath),
        List.of("--peers", list));
  }
}
