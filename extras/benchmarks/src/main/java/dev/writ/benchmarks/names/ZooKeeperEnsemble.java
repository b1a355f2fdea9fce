package dev.writ.benchmarks.names;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/**
 * ZooKeeper syncing to disk, as it does by default. Its reads are local to a member and may be
 * stale. Its watcher is on the leader, and is timed to the notice, without reading the new value.
 */
final class ZooKeeperEnsemble {
  /** The leader's is first. */
  private final List<Integer> ports = new ArrayList<>();

  ZooKeeperEnsemble(Daemons daemons, int members) throws Exception {
    StringBuilder servers = new StringBuilder();
    for (int id = 1; id <= members && members > 1; id++) {
      servers.append(
          "server.%d=127.0.0.1:%d:%d\n".formatted(id, daemons.freePort(), daemons.freePort()));
    }
    for (int id = 1; id <= members; id++) {
      ports.add(daemons.freePort());
      Path data = daemons.directory("zookeeper" + id);
      Files.writeString(data.resolve("myid"), Integer.toString(id));
      String config =
          """
          dataDir=%s
          clientPortAddress=127.0.0.1
          clientPort=%d
          initLimit=10
          syncLimit=5
          forceSync=yes
          digest.enabled=false
          admin.enableServer=false
          metricsProvider.className=org.apache.zookeeper.metrics.impl.NullMetricsProvider
          %s"""
              .formatted(data, ports.get(id - 1), servers);
      daemons.start(
          QuorumPeerMain.class.getName(),
          List.of(Files.writeString(data.resolve("zoo.cfg"), config).toString()));
    }
    for (int port : ports) {
      session(port).close();
    }
    for (int port : List.copyOf(ports)) {
      if (leads(port)) {
        ports.remove(Integer.valueOf(port));
        ports.add(0, port);
      }
    }
  }

  void create(String parent, List<String> names)
      throws IOException, InterruptedException, KeeperException {
    ZooKeeper session = session(ports.get(0));
    session.multi(List.of(creation(parent)));
    for (List<String> part : Lists.partition(names, 1000)) {
      session.multi(Lists.transform(part, ZooKeeperEnsemble::creation));
    }
    session.close();
  }

  /** Callers take turns over one session to each of this many members, the leader first. */
  Contender clients(int members) throws IOException, InterruptedException {
    List<ZooKeeper> sessions = new ArrayList<>();
    for (int port : ports.subList(0, members)) {
      sessions.add(session(port));
    }
    ZooKeeper watcher = session(ports.get(0));
    return new Contender() {
      @Override
      public void lookup(int caller, String name) throws KeeperException, InterruptedException {
        sessions.get(caller % members).getData(name, false, null);
      }

      @Override
      public void write(int caller, String name, int version)
          throws KeeperException, InterruptedException {
        sessions.get(caller % members).setData(name, value(version), -1);
      }

      @Override
      public void watch(String name, Runnable onChange)
          throws KeeperException, InterruptedException {
        watcher.addWatch(name, event -> onChange.run(), AddWatchMode.PERSISTENT);
      }

      @Override
      public void close() throws InterruptedException {
        watcher.close();
        for (ZooKeeper session : sessions) {
          session.close();
        }
      }
    };
  }

  private static Op creation(String name) {
    return Op.create(name, value(0), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
  }

  private static byte[] value(int version) {
    return ("10.1.2.3:9000 version=" + version).getBytes(UTF_8);
  }

  private static boolean leads(int port) throws IOException, X509Exception.SSLContextException {
    return FourLetterWordMain.send4LetterWord("127.0.0.1", port, "srvr").contains("Mode: leader");
  }

  private static ZooKeeper session(int port) throws IOException, InterruptedException {
    CountDownLatch connected = new CountDownLatch(1);
    ZooKeeper session =
        new ZooKeeper(
            "127.0.0.1:" + port,
            30_000,
            event -> {
              if (event.getState() == Watcher.Event.KeeperState.SyncConnected) {
                connected.countDown();
              }
            });
    if (!connected.await(60, TimeUnit.SECONDS)) {
      session.close();
      throw new IOException("ZooKeeper did not start on port " + port);
    }
    return session;
  }
}
