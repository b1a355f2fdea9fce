package dev.writ.benchmarks.rpc;

import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command that runs the matrix, or a part of it. */
@Command(
    name = "bin/benchmark",
    description = "Measures Writ beside other RPC frameworks.",
    sortOptions = false)
public final class RpcBenchmark implements Callable<Integer> {
  private static final int FIRST_JAVA_WITH_VIRTUAL_THREADS = 21;

  @Option(
      names = "--cells",
      split = ",",
      paramLabel = "CELL",
      description = "Default: all but those of --breadth and --local.")
  List<Cell> cells = new ArrayList<>();

  @Option(
      names = "--breadth",
      description = "Each kind of call from 1, 8 and 64 callers, with and without TLS.")
  boolean breadth;

  @Option(names = "--local", description = "Calls within a host, over Unix sockets and rings.")
  boolean local;

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "PEER",
      description = "Default: each cell's usual ones.")
  List<Peer> peers = new ArrayList<>();

  @Option(names = "--runs", description = "Runs of each peer in each cell. Default: 5.")
  int runs = 5;

  @Option(names = "--seconds", description = "The length of a run. Default: 0.5.")
  double seconds = 0.5;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "The longest warm-up of a peer for a cell. Default: 30.")
  double warmUpSeconds = 30;

  @Option(names = "--fresh", description = "Launch new JVMs for every cell.")
  boolean fresh;

  @Mixin Launcher launcher = new Launcher();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where results gather. Default: ${DEFAULT-VALUE}.")
  Path out = Path.of("target/benchmark");

  @Option(names = "--report", description = "Only write the tables and chart again.")
  boolean reportOnly;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private RpcBenchmark() {}

  public static void main(String[] args) {
    System.exit(command().execute(args));
  }

  static CommandLine command() {
    CommandLine command =
        new CommandLine(new RpcBenchmark())
            .registerConverter(Cell.class, Cells::named)
            .registerConverter(Peer.class, Peers::named);
    command
        .getCommandSpec()
        .usageMessage()
        .footer(
            "%nCells: " + String.join(" ", Cells.ALL.stream().map(Cell::name).toList()),
            "%nPeers: " + String.join(" ", Peers.ALL.stream().map(Peer::name).toList()));
    return command;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1 || seconds <= 0 || warmUpSeconds < 0) {
      throw new ParameterException(
          command(), "--runs and --seconds must be positive, and --warm-up not negative");
    }
    Files.createDirectories(out);
    Results all = Results.read(out.resolve("results.tsv"));
    if (reportOnly) {
      save(all);
      print(all);
      return 0;
    }
    String started = Instant.now().toString();
    Results measured = new Results();
    try (Contest contest =
        new Contest(launcher, runs, ofSeconds(seconds), ofSeconds(warmUpSeconds))) {
      for (Cell cell : runnableCells()) {
        ListMultimap<Peer, Run> runsByPeer =
            contest.run(cell, peers.isEmpty() ? cell.usualPeers() : peers);
        for (Peer peer : runsByPeer.keySet()) {
          Result result = new Result(started, launcher.setup(), cell, peer, runsByPeer.get(peer));
          measured.put(result);
          all.put(result);
        }
        save(all);
        if (fresh) {
          contest.retireJvms();
        }
      }
      print(measured);
      return contest.flawless() ? 0 : 1;
    }
  }

  private List<Cell> runnableCells() throws IOException {
    if (breadth) {
      cells.addAll(Cells.BREADTH);
    }
    if (local) {
      cells.addAll(Cells.LOCAL);
    }
    if (cells.isEmpty()) {
      cells.addAll(Cells.USUAL);
    }
    boolean hasVirtualThreads = launcher.javaVersion().feature() >= FIRST_JAVA_WITH_VIRTUAL_THREADS;
    List<Cell> runnable =
        cells.stream().filter(cell -> hasVirtualThreads || !cell.condition().isVirtual()).toList();
    if (runnable.size() < cells.size()) {
      System.err.println("Leaving out virtual threads, which need --java with Java 21 or later.");
    }
    return runnable;
  }

  private void save(Results results) throws IOException {
    results.write(out.resolve("results.tsv"));
    Files.writeString(out.resolve("results.md"), Tables.of(results));
    if (!results.setups().isEmpty()) {
      String setup = results.setups().get(0);
      Files.writeString(out.resolve("results.svg"), Chart.of(setup, results.byCell(setup)));
    }
  }

  private static void print(Results results) {
    System.out.print(Tables.of(results));
  }

  private static Duration ofSeconds(double seconds) {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }
}
