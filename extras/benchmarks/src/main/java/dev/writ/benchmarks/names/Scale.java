package dev.writ.benchmarks.names;

import static com.google.common.base.Preconditions.checkState;

import dev.writ.names.Entry;
import dev.writ.names.Lease;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.names.protocol.MemberStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the name server at its stated sizes, in 1 GiB heaps, and fails if anything is lost. */
@Command(name = "names.Scale", subcommands = CommandLine.HelpCommand.class)
public final class Scale {
  private static final int CLIENTS = 20;

  @Option(names = "--dir", description = "Where the data goes. It should be a real disk.")
  Path directory = Path.of(System.getProperty("java.io.tmpdir"));

  public static void main(String[] args) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    System.exit(new CommandLine(new Scale()).execute(args));
  }

  @Command(description = "Binds many names on one server, kills it, and times the restart.")
  void names(@Option(names = "--count", defaultValue = "1000000") int count) throws IOException {
    try (Daemons daemons = new Daemons(directory);
        WritCluster cluster = new WritCluster(daemons, 1);
        NameClient names = cluster.connect()) {
      long start = System.nanoTime();
      names.bindAll(IntStream.range(0, count).mapToObj(Scale::entry).toList());
      System.out.printf("Bound %,d names in %.1f s%n", count, secondsSince(start));

      String member = cluster.leader().member();
      cluster.process(member).destroyForcibly().onExit().join();
      start = System.nanoTime();
      cluster.start(member);
      checkState(names.lookup(entry(count - 1).name()).equals(List.of(entry(count - 1))));
      System.out.printf("Answered again %.1f s after kill -9%n", secondsSince(start));
      checkState(secondsSince(start) <= 15, "a restart may take 15 s");
      checkState(names.list("/").size() == count, "names were lost");
    }
  }

  @Command(
      description = "Holds leases and watches on three members, and kills the leader half way.")
  void holders(
      @Option(names = "--leases", defaultValue = "10000") int leaseCount,
      @Option(names = "--watchers", defaultValue = "1000") int watchers,
      @Option(names = "--seconds", defaultValue = "50") int seconds)
      throws Exception {
    try (Daemons daemons = new Daemons(directory);
        WritCluster cluster = new WritCluster(daemons, 3)) {
      List<NameClient> clients =
          IntStream.range(0, CLIENTS).mapToObj(i -> cluster.connect()).toList();
      List<Lease> leases = lease(clients, leaseCount, watchers);
      Queue<NameEvent> unexpected = new ConcurrentLinkedQueue<>();
      AtomicInteger resets = new AtomicInteger();
      AtomicInteger changes = new AtomicInteger();
      for (int i = 0; i < watchers; i++) {
        clients
            .get(i % CLIENTS)
            .watch(
                "/services/" + i,
                event -> {
                  if (event instanceof NameEvent.Change change && change.entry().isLeased()) {
                    unexpected.add(event);
                  }
                  (event instanceof NameEvent.Reset ? resets : changes).incrementAndGet();
                });
      }
      awaitCount(resets, watchers);

      int writes = churn(cluster, watchers, seconds / 2, 0);
      timeFailover(cluster);
      writes = churn(cluster, watchers, seconds / 2, writes);
      awaitCount(changes, writes);
      System.out.printf(
          "%,d of %,d leases held, %d lease changes; %,d of %,d changes seen, %d extra resets%n",
          leases.stream().filter(Lease::isHeld).count(),
          leaseCount,
          unexpected.size(),
          changes.get(),
          writes,
          resets.get() - watchers);
      checkState(
          unexpected.isEmpty() && cluster.leader().leases() == leaseCount, "leases were lost");
      checkState(changes.get() == writes && resets.get() == watchers, "a watcher missed changes");
      clients.forEach(NameClient::close);
    }
  }

  private static void timeFailover(WritCluster cluster) {
    Process leader = cluster.process(cluster.leader().member());
    long start = System.nanoTime();
    leader.destroyForcibly().onExit().join();
    cluster.write(0, "/unwatched", 0);
    double seconds = secondsSince(start);
    System.out.printf("Writes resumed %.1f s after kill -9 of the leader%n", seconds);
    checkState(seconds <= 3, "writes must resume within 3 s");
  }

  private static List<Lease> lease(List<NameClient> clients, int count, int names)
      throws Exception {
    List<Callable<Lease>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      NameClient client = clients.get(i % clients.size());
      Entry entry = Entry.of("/services/" + i % names, "host-" + i + ":9000");
      tasks.add(() -> client.lease(entry, Lease.DEFAULT_TIME));
    }
    ExecutorService threads = Executors.newFixedThreadPool(64);
    List<Lease> leases = new ArrayList<>();
    for (Future<Lease> lease : threads.invokeAll(tasks)) {
      leases.add(lease.get());
    }
    threads.shutdown();
    return leases;
  }

  /** Changes a watched name about 20 times a second, and returns the count of writes so far. */
  private static int churn(WritCluster cluster, int names, int seconds, int before)
      throws InterruptedException {
    int writes = before + 1;
    cluster.write(0, "/services/0", writes);
    MemberStatus leader = cluster.leader();
    Duration cpuBefore = cpu(cluster.process(leader.member()));
    for (long start = System.nanoTime(); secondsSince(start) < seconds; ) {
      writes++;
      cluster.write(0, "/services/" + writes % names, writes);
      Thread.sleep(50);
    }
    System.out.printf(
        "The leader of term %d used %d%% of a core; it is now term %d%n",
        leader.term(),
        cpu(cluster.process(leader.member())).minus(cpuBefore).toMillis() / 10 / seconds,
        cluster.leader().term());
    return writes;
  }

  private static void awaitCount(AtomicInteger count, int goal) throws InterruptedException {
    for (long start = System.nanoTime(); count.get() < goal && secondsSince(start) < 20; ) {
      Thread.sleep(50);
    }
  }

  private static Entry entry(int i) {
    return WritCluster.entry("/region-" + i % 10 + "/service-" + i % 1000 + "/instance-" + i, i);
  }

  private static Duration cpu(Process process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
