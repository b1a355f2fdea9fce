package dev.writ.benchmarks.rpc;

import dev.writ.benchmarks.rpc.load.Condition;
import java.io.IOException;
import java.time.Duration;

/** The client's and the server's JVM of one peer. It belongs to the main thread. */
final class Pair implements AutoCloseable {
  private static final Duration WARM_UP_SLICE = Duration.ofMillis(300);
  private static final int ALL_THREADS = Integer.MAX_VALUE;
  private static final int FEW_THREADS = 2;

  /** Before each window a part of its length passes unmeasured: threads start and queues fill. */
  private static final int WINDOWS_PER_SETTLING = 6;

  private final Jvm client;
  private final Jvm server;

  Pair(Peer peer, Condition condition, Launcher launcher) throws IOException {
    server = launcher.server(peer, condition);
    client = launcher.client(peer, condition);
  }

  /**
   * Starts the cell's server and client, and warms them up.
   *
   * @return whether the rate became flat within the limit
   */
  boolean open(Cell cell, Duration warmUpLimit) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + warmUpLimit.toNanos();
    String cellAndPort = cell.name() + " " + server.ask("serve " + cell.name());
    if (cell.isQuiet()) {
      // Its own calls are too few to get anything compiled.
      client.ask("prime " + cellAndPort);
      warmUp(deadline);
      client.ask("close");
    }
    client.ask("prepare " + cellAndPort);
    return warmUp(deadline);
  }

  Run measure(Duration window) throws IOException, InterruptedException {
    Samples samples = run(ALL_THREADS, window);
    return Run.of(samples.client(), samples.server());
  }

  void closeCell() throws IOException, InterruptedException {
    client.ask("close");
    server.ask("close");
  }

  @Override
  public void close() throws IOException {
    try (server) {
      client.close();
    }
  }

  /** Many busy threads starve the compilers, so while those have work only a few threads call. */
  private boolean warmUp(long deadline) throws IOException, InterruptedException {
    Plateau plateau = new Plateau();
    boolean compiling = false;
    while (!plateau.reached() && deadline - System.nanoTime() > 0) {
      Samples slice = run(compiling ? FEW_THREADS : ALL_THREADS, WARM_UP_SLICE);
      if (!compiling) {
        plateau.add(slice.client().callsPerSecond(), slice.compiling());
      }
      compiling = slice.compiling();
    }
    return plateau.reached();
  }

  private Samples run(int threads, Duration window) throws IOException, InterruptedException {
    client.ask("start " + threads);
    sampleAfter(window.dividedBy(WINDOWS_PER_SETTLING));
    Samples samples = sampleAfter(window);
    client.ask("stop");
    return samples;
  }

  private Samples sampleAfter(Duration pause) throws IOException, InterruptedException {
    Thread.sleep(pause.toMillis());
    client.send("sample");
    server.send("sample");
    return new Samples(Sample.parse(client.answer()), Sample.parse(server.answer()));
  }

  private record Samples(Sample client, Sample server) {
    boolean compiling() {
      return client.compiling() || server.compiling();
    }
  }
}
