package dev.writ.nameserver.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.client.RpcClient;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.nameserver.LocalRegistry;
import dev.writ.nameserver.cluster.CrashRecorder.Crash;
import dev.writ.nameserver.cluster.CrashRecorder.Kind;
import dev.writ.nameserver.raft.Peer;
import dev.writ.rpc.RpcException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.ratis.util.FileUtils;

/**
 * A registry's way through all that writes, renames or deletes its files, and its start after a
 * crash on that way. The members' ports are in their files, so it can start on one crash at a time.
 */
final class RegistryLife {
  enum Stage {
    ALONE,
    FOUNDING,
    A_FOUNDER_HAS_NO_ENTRY,
    TRUNCATING,
    COMPACTING,
    INSTALLING,
    REPLACING
  }

  /** How far it had come, and how many names had been acknowledged. */
  record Story(Stage stage, int bound) {}

  private final Path dir;
  private final Random random;
  private final List<Peer> founders = LocalCluster.newPeers("127.0.0.1", 3);
  private final AtomicInteger bound = new AtomicInteger();
  private volatile Stage stage;
  private Peer replaced;
  private Peer successor;

  RegistryLife(Path dir, long seed) {
    this.dir = dir;
    this.random = new Random(seed);
  }

  /** Their ports tell this life's lines of the log from those of others. */
  String members() {
    return successor == null
        ? founders.toString()
        : founders + " with " + successor + " in place of " + replaced;
  }

  /** Throws unless the members start on what the crash left, and have all that was acknowledged. */
  void restartAfter(Crash<Story> crash) throws Exception {
    Path root = Files.createTempDirectory(dir, "crashed");
    crash.image().restore(root);
    if (crash.story().stage() == Stage.ALONE) {
      restartAlone(root, crash.story());
    } else {
      restartCluster(root, crash);
    }
    FileUtils.deleteFully(root);
  }

  /** Lives it, and returns every crash that could have ended it. */
  List<Crash<Story>> record(boolean alone) throws Exception {
    Path root = Files.createTempDirectory(dir, "recorded").toRealPath();
    stage = alone ? Stage.ALONE : Stage.FOUNDING;
    try (CrashRecorder<Story> recorder =
        new CrashRecorder<>(root, random, () -> new Story(stage, bound.get()))) {
      if (alone) {
        liveAlone(root.resolve("alone"));
      } else {
        try (LocalCluster cluster = new LocalCluster(root, founders)) {
          live(cluster);
        }
      }
      return recorder.crashes();
    }
  }

  private void liveAlone(Path data) throws Exception {
    for (int run = 0; run < 3; run++) {
      try (LocalRegistry server = new LocalRegistry(data);
          NameClient names = server.client()) {
        bind(names);
        server.snapshot();
        bind(names);
      }
    }
  }

  private void live(LocalCluster cluster) throws Exception {
    Peer last = founders.get(2);
    cluster.start(founders);
    cluster.stop(last); // mostly before the first election
    stage = Stage.A_FOUNDER_HAS_NO_ENTRY;
    bind(cluster);
    cluster.start(last);

    Peer deposed = cluster.awaitAgreement();
    stage = Stage.TRUNCATING;
    cluster.except(deposed).forEach(cluster::stop);
    try (RpcClient client = RpcClient.builder().build();
        NameClient names = NameClient.connect(deposed.target(), client, Duration.ofMillis(300))) {
      assertThatThrownBy(() -> names.bind("/unacknowledged", "h:1"))
          .isInstanceOf(RpcException.class);
    }
    cluster.stop(deposed);
    cluster.start(cluster.except(deposed));
    bind(cluster);
    cluster.start(deposed);

    Peer leader = cluster.awaitAgreement();
    stage = Stage.COMPACTING;
    cluster.snapshotAll();
    bind(cluster);
    Peer away = cluster.except(leader).get(random.nextInt(2));
    cluster.stop(away);
    bind(cluster);
    cluster.start(leader); // a new term closes the segment, so that a snapshot can drop it
    bind(cluster);
    cluster.awaitAgreement();
    cluster.snapshotAll();

    stage = Stage.INSTALLING;
    cluster.start(away);
    cluster.awaitAgreement();
    bind(cluster);

    replaced = founders.get(random.nextInt(3));
    successor = random.nextBoolean() ? replaced : LocalCluster.newPeers("127.0.0.1", 1).get(0);
    cluster.stop(replaced);
    stage = Stage.REPLACING;
    beginSuccessor(cluster).get();
    bind(cluster);
  }

  private Future<?> beginSuccessor(LocalCluster cluster) throws Exception {
    List<Peer> peers = new ArrayList<>(cluster.except(replaced));
    peers.add(successor);
    return cluster.begin(successor, peers, cluster.data(replaced).resolveSibling("successor"));
  }

  private void bind(LocalCluster cluster) {
    try (NameClient names = cluster.client()) {
      bind(names);
    }
  }

  private void bind(NameClient names) {
    names.bind(entry(bound.get()));
    bound.incrementAndGet();
  }

  /** It takes several sectors. */
  private static Entry entry(int number) {
    return Entry.of("/acknowledged/" + number, "h:1")
        .withMetadata(Map.of("padding", "x".repeat(1500)));
  }

  private static void restartAlone(Path root, Story story) throws Exception {
    try (LocalRegistry server = new LocalRegistry(root.resolve("alone"));
        NameClient names = server.client()) {
      assertWhole(names, story);
    }
  }

  /**
   * Where a majority must do, that is the member of the last step and one other. A member with a
   * torn write needs to hear from both others.
   */
  private void restartCluster(Path root, Crash<Story> crash) throws Exception {
    try (LocalCluster cluster = new LocalCluster(root, founders);
        NameClient names = cluster.client()) {
      List<Peer> first = new ArrayList<>(founders);
      List<Peer> later = new ArrayList<>();
      switch (crash.story().stage()) {
        case FOUNDING -> {}
        case REPLACING -> first.remove(replaced);
        default -> {
          Collections.shuffle(first, random);
          boolean stepped = root.resolve(crash.file()).startsWith(cluster.data(first.get(0)));
          if (crash.kind() != Kind.TORN_WRITE) {
            later.add(first.remove(stepped ? 1 : 0));
          }
        }
      }
      cluster.start(first);
      if (crash.story().stage() == Stage.REPLACING) {
        if (crash.kind() == Kind.TORN_WRITE && !Files.exists(root.resolve("successor/raft"))) {
          cluster.start(replaced); // it may still be one of those others
          cluster.someLeader();
          cluster.stop(replaced);
        }
        beginSuccessor(cluster).get(1, TimeUnit.MINUTES);
      }
      assertWhole(names, crash.story());
      cluster.start(later);
      cluster.assertReplicasEqual();
    }
  }

  private static void assertWhole(NameClient names, Story story) {
    names.bind("/after-the-crash", "h:1");
    assertThat(names.list("/acknowledged"))
        .containsAll(IntStream.range(0, story.bound()).mapToObj(RegistryLife::entry).toList());
  }
}
