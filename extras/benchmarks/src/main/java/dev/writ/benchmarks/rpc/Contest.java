package dev.writ.benchmarks.rpc;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Closer;
import dev.writ.benchmarks.rpc.load.Condition;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs cells, with the peers taking turns. Each peer keeps its pair of JVMs from cell to cell, and
 * one that fails is left out of that cell. It belongs to the main thread.
 */
final class Contest implements AutoCloseable {
  private static final int LONG_RUN_FACTOR = 4;

  private final Launcher launcher;
  private final int rounds;
  private final Duration window;
  private final Duration warmUpLimit;
  private final Map<Peer, Pair> pairs = new HashMap<>();
  private final List<Peer> entrants = new ArrayList<>();
  private List<String> launchedAs = List.of();
  private boolean flawless = true;

  Contest(Launcher launcher, int rounds, Duration window, Duration warmUpLimit) {
    this.launcher = launcher;
    this.rounds = rounds;
    this.window = window;
    this.warmUpLimit = warmUpLimit;
  }

  ListMultimap<Peer, Run> run(Cell cell, List<Peer> peers)
      throws IOException, InterruptedException {
    entrants.clear();
    peers.stream().filter(peer -> peer.suits(cell)).forEach(entrants::add);
    if (cell.condition() == Condition.COLD) {
      return runRounds(cell, peer -> timeLaunch(peer, cell));
    }
    if (!launchedAs.equals(launcher.java(cell.condition()))) {
      retireJvms();
      launchedAs = launcher.java(cell.condition());
    }
    forEachEntrant(cell, peer -> warmUp(peer, cell));
    ListMultimap<Peer, Run> runs;
    try (Closer spinners = Closer.create()) {
      if (cell.condition() == Condition.BUSY_CORES) {
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
          spinners.register(launcher.spinner());
        }
      }
      runs = runRounds(cell, peer -> pair(peer, cell).measure(windowOf(cell)));
    }
    forEachEntrant(cell, peer -> pair(peer, cell).closeCell());
    return runs;
  }

  boolean flawless() {
    return flawless;
  }

  /** The next cell gets new ones. */
  void retireJvms() throws IOException {
    for (Pair pair : pairs.values()) {
      pair.close();
    }
    pairs.clear();
  }

  @Override
  public void close() throws IOException {
    retireJvms();
  }

  private void warmUp(Peer peer, Cell cell) throws IOException, InterruptedException {
    long start = System.nanoTime();
    boolean flat = pair(peer, cell).open(cell, warmUpLimit);
    long seconds = Math.round((System.nanoTime() - start) / 1e9);
    report(cell, peer, (flat ? "warm after " : "NOT YET FLAT after ") + seconds + " s");
  }

  private ListMultimap<Peer, Run> runRounds(Cell cell, Measurement measurement)
      throws IOException, InterruptedException {
    ListMultimap<Peer, Run> runs = ArrayListMultimap.create();
    for (int round = 0; round < rounds; round++) {
      forEachEntrant(
          cell,
          peer -> {
            Run run = measurement.of(peer);
            runs.put(peer, run);
            report(cell, peer, cell.headline().format(cell.headline().of(run)));
          });
      Collections.rotate(entrants, 1);
    }
    runs.keySet().retainAll(entrants);
    return runs;
  }

  private Run timeLaunch(Peer peer, Cell cell) throws IOException, InterruptedException {
    long start = System.nanoTime();
    try (Pair pair = new Pair(peer, cell.condition(), launcher)) {
      pair.open(cell, Duration.ZERO);
      return Run.ofOneDuration(System.nanoTime() - start);
    }
  }

  private Duration windowOf(Cell cell) {
    // A process's CPU time comes in steps of 10 ms, which is coarse for the quiet cells. Over a
    // long link, a stream takes several round trips to get going.
    boolean longer = cell.isQuiet() || cell.condition() == Condition.LONG_LINK;
    return longer ? window.multipliedBy(LONG_RUN_FACTOR) : window;
  }

  private Pair pair(Peer peer, Cell cell) throws IOException {
    Pair pair = pairs.get(peer);
    if (pair == null) {
      pair = new Pair(peer, cell.condition(), launcher);
      pairs.put(peer, pair);
    }
    return pair;
  }

  private void forEachEntrant(Cell cell, Step step) throws IOException, InterruptedException {
    for (Peer peer : List.copyOf(entrants)) {
      try {
        step.take(peer);
      } catch (IOException e) {
        report(cell, peer, "FAILED: " + e.getMessage());
        flawless = false;
        entrants.remove(peer);
        Pair broken = pairs.remove(peer);
        if (broken != null) {
          broken.close();
        }
      }
    }
  }

  private static void report(Cell cell, Peer peer, String news) {
    System.err.printf("%-15s %-17s %s%n", cell.name(), peer.name(), news);
  }

  private interface Step {
    void take(Peer peer) throws IOException, InterruptedException;
  }

  private interface Measurement {
    Run of(Peer peer) throws IOException, InterruptedException;
  }
}
