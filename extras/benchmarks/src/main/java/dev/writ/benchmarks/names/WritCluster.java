package dev.writ.benchmarks.names;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.writ.cli.Writ;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.names.protocol.MemberStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;

/** Name servers with their defaults, and one client that all callers share. */
final class WritCluster implements Contender {
  private final Daemons daemons;
  private final Map<String, List<String>> commands = new HashMap<>();
  private final Map<String, Process> processes = new HashMap<>();
  private final NameClient names;
  private final NameClient watcher;

  WritCluster(Daemons daemons, int members) throws IOException {
    this.daemons = daemons;
    List<Integer> ports = new ArrayList<>();
    while (ports.size() < members) {
      ports.add(daemons.freePort());
    }
    String peers =
        ports.stream()
            .map(port -> "127.0.0.1:" + port + ":" + daemons.freePort())
            .collect(joining(","));
    for (int port : ports) {
      List<String> args =
          new ArrayList<>(
              List.of(
                  "name-server", "--port=" + port, "--data=" + daemons.directory("writ" + port)));
      if (members > 1) {
        args.add("--peers=" + peers);
      }
      commands.put("127.0.0.1:" + port, args);
      start("127.0.0.1:" + port);
    }
    names = connect();
    watcher = connect();
  }

  NameClient connect() {
    return NameClient.connect(String.join(",", commands.keySet()));
  }

  /** Starts a member, and waits until it listens. */
  void start(String member) throws IOException {
    Process process = daemons.start(Writ.class.getName(), commands.getOrDefault(member, List.of()));
    processes.put(member, process);
    if (process.inputReader(UTF_8).readLine() == null) {
      throw new IOException(member + " did not start");
    }
  }

  MemberStatus leader() {
    return names.status().stream()
        .filter(s -> s.role() == MemberStatus.Role.LEADER)
        .findAny()
        .orElseThrow();
  }

  Process process(String member) {
    return Objects.requireNonNull(processes.get(member));
  }

  void create(List<String> all) {
    names.bindAll(all.stream().map(name -> entry(name, 0)).toList());
  }

  static Entry entry(String name, int version) {
    return Entry.of(name, "10.1.2.3:9000")
        .withMetadata(Map.of("version", Integer.toString(version)));
  }

  @Override
  public void lookup(int caller, String name) throws IOException {
    if (names.lookup(name).isEmpty()) {
      throw new IOException(name + " is missing");
    }
  }

  @Override
  public void write(int caller, String name, int version) {
    names.bind(entry(name, version));
  }

  @Override
  public void watch(String name, Runnable onChange) throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    watcher.watch(
        name,
        event -> (event instanceof NameEvent.Reset ? (Runnable) begun::countDown : onChange).run());
    begun.await();
  }

  @Override
  public void close() {
    names.close();
    watcher.close();
  }
}
