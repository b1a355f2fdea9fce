package dev.writ.benchmarks.names;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Both registries run throughout and take turns under each load, so they meet the same machine. */
@Command(
    name = "names.Versus",
    description = "The name server beside ZooKeeper.",
    showDefaultValues = true)
public final class Versus implements Callable<Integer> {
  private static final List<String> NAMES =
      IntStream.range(0, 10_000).mapToObj(i -> "/services/service-" + i).toList();

  /** The other loads leave this one alone. */
  private static final String WATCHED = NAMES.get(0);

  @Option(names = "--members", description = "1, 3 or 5.")
  int members = 3;

  @Option(names = "--seconds", description = "The length of a turn.")
  double seconds = 1;

  @Option(
      names = "--warm-up",
      description = "Rounds of writes and look-ups for each registry before any counts.")
  int warmUp = 25;

  @Option(
      names = "--turns",
      description = "Turns of each load that count, after one that does not.")
  int turns = 3;

  @Option(names = "--dir", description = "Where the data goes. It should be a real disk.")
  Path directory = Path.of(System.getProperty("java.io.tmpdir"));

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger versions = new AtomicInteger();
  private final Map<String, Contender> contenders = new LinkedHashMap<>();

  private interface Load {
    double measure(Contender contender) throws Exception;
  }

  private interface Step {
    void run(int caller, String name) throws Exception;
  }

  public static void main(String[] args) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    System.exit(new CommandLine(new Versus()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    try (Daemons daemons = new Daemons(directory)) {
      WritCluster writ = new WritCluster(daemons, members);
      writ.create(NAMES);
      contenders.put("Writ", writ);
      ZooKeeperEnsemble zooKeeper = new ZooKeeperEnsemble(daemons, members);
      zooKeeper.create("/services", NAMES);
      contenders.put("ZooKeeper, leader only", zooKeeper.clients(1));
      if (members > 1) {
        contenders.put("ZooKeeper, all members", zooKeeper.clients(members));
      }

      BlockingQueue<Long> notices = new LinkedBlockingQueue<>();
      for (Contender contender : List.copyOf(contenders.values()).subList(0, 2)) {
        contender.watch(WATCHED, () -> notices.add(System.nanoTime()));
      }

      // On few cores the members' compilers take over a minute to finish.
      for (int round = 0; round < warmUp; round++) {
        for (Contender contender : List.copyOf(contenders.values()).subList(0, 2)) {
          microsToWatcher(contender, notices);
          rate(64, writes(contender));
          rate(64, round % 4 == 0 ? contender::lookup : writes(contender));
        }
      }
      System.out.println(
          "| " + members + " members | " + String.join(" | ", contenders.keySet()) + " |");
      System.out.println("|---".repeat(contenders.size() + 1) + "|");
      row("Writes/s, 64 callers", contenders.size(), c -> rate(64, writes(c)));
      row("Look-ups/s, 64 callers", contenders.size(), c -> rate(64, c::lookup));
      // A lone caller uses the leader's session either way.
      row("Look-ups/s, 1 caller", 2, c -> rate(1, c::lookup));
      row("Writes/s, 1 caller", 2, c -> rate(1, writes(c)));
      row("Change to watcher, median µs", 2, c -> microsToWatcher(c, notices));
      for (Contender contender : contenders.values()) {
        contender.close();
      }
    }
    return 0;
  }

  private void row(String title, int columns, Load load) throws Exception {
    List<Contender> taking = List.copyOf(contenders.values()).subList(0, columns);
    List<List<Double>> results = taking.stream().<List<Double>>map(c -> new ArrayList<>()).toList();
    for (int turn = 0; turn <= turns; turn++) {
      for (int i = 0; i < columns; i++) {
        results.get(i).add(load.measure(taking.get(i)));
      }
    }
    StringBuilder row = new StringBuilder("| " + title + " |");
    for (List<Double> all : results) {
      List<Double> counted = all.stream().skip(1).sorted().toList();
      row.append(
          " %,.0f (%,.0f to %,.0f) |"
              .formatted(counted.get(turns / 2), counted.get(0), counted.get(turns - 1)));
    }
    System.out.println(row.append(" |".repeat(contenders.size() - columns)));
  }

  private Step writes(Contender contender) {
    return (caller, name) -> contender.write(caller, name, versions.incrementAndGet());
  }

  private double rate(int callers, Step step) throws Exception {
    long start = System.nanoTime();
    long end = start + (long) (seconds * 1e9);
    List<Callable<Long>> tasks =
        IntStream.range(0, callers)
            .<Callable<Long>>mapToObj(caller -> () -> repeat(step, caller, end))
            .toList();
    long calls = 0;
    for (Future<Long> count : threads.invokeAll(tasks)) {
      calls += count.get();
    }
    return calls * 1e9 / (System.nanoTime() - start);
  }

  private static long repeat(Step step, int caller, long end) throws Exception {
    long calls = 0;
    for (; System.nanoTime() < end; calls++) {
      step.run(caller, NAMES.get(ThreadLocalRandom.current().nextInt(1, NAMES.size())));
    }
    return calls;
  }

  /** From the start of a write to the watcher's callback. */
  private double microsToWatcher(Contender contender, BlockingQueue<Long> notices)
      throws Exception {
    Histogram nanos = new Histogram(3);
    for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < end; ) {
      long start = System.nanoTime();
      contender.write(0, WATCHED, versions.incrementAndGet());
      nanos.recordValue(notices.take() - start);
    }
    return nanos.getValueAtPercentile(50) / 1e3;
  }
}
