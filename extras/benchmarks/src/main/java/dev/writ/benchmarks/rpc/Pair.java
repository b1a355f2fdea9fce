package dev.writ.benchmarks.rpc;

import dev.writ.benchmarks.rpc.load.Condition;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The client's and the server's JVM of one peer. It belongs to the main thread. */
final class Pair implements AutoCloseable {
  private static final Duration WARM_UP_SLICE = Duration.ofMillis(300);
  private static final Duration LONG_ROUND_TRIP = Duration.ofMillis(50);
  private static final Duration PAUSE = Duration.ofMillis(60);
  private static final double IDLE_CORES = 0.55;
  private static final int MOST_THREADS_OF_NO_CROWD = 4;

  /** Before each window a part of its length passes unmeasured: threads start and queues fill. */
  private static final int WINDOWS_PER_SETTLING = 6;

  private final Jvm client;
  private final Jvm server;
  private @Nullable DelayingRelay relay;
  private boolean crowded;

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
    String port = server.ask("serve " + cell.name());
    if (cell.condition() == Condition.LONG_LINK) {
      // Without the delay there is more to do, and so all is compiled sooner.
      boolean flat = warmUpAndClose("prepare " + cell.name() + " " + port, deadline);
      relay = new DelayingRelay(Integer.parseInt(port), LONG_ROUND_TRIP);
      client.ask("prepare " + cell.name() + " " + relay.port());
      run(WARM_UP_SLICE.multipliedBy(3));
      return flat;
    }
    if (cell.isQuiet()) {
      // Its own calls are too few to get anything compiled.
      warmUpAndClose("prime " + cell.name() + " " + port, deadline);
    }
    client.ask("prepare " + cell.name() + " " + port);
    return warmUp(deadline);
  }

  Run measure(Duration window) throws IOException, InterruptedException {
    Samples samples = run(window);
    return Run.of(samples.client(), samples.server());
  }

  void closeCell() throws IOException, InterruptedException {
    client.ask("close");
    closeRelay();
    server.ask("close");
  }

  @Override
  public void close() throws IOException {
    try (server) {
      client.close();
      closeRelay();
    }
  }

  private void closeRelay() throws IOException {
    if (relay != null) {
      relay.close();
      relay = null;
    }
  }

  private boolean warmUpAndClose(String preparation, long deadline)
      throws IOException, InterruptedException {
    client.ask(preparation);
    boolean flat = warmUp(deadline);
    client.ask("close");
    return flat;
  }

  private boolean warmUp(long deadline) throws IOException, InterruptedException {
    Plateau plateau = new Plateau();
    while (!plateau.reached() && deadline - System.nanoTime() > 0) {
      Samples slice = run(WARM_UP_SLICE);
      boolean backlog = awaitCompilers(deadline);
      // A compiler's time includes its waiting for a core, so in a crowd it says little.
      plateau.add(slice.client().callsPerSecond(), backlog || (!crowded && slice.compiling()));
    }
    return plateau.reached();
  }

  /**
   * Busy threads starve the compilers, so nothing calls until those are done.
   *
   * @return whether they had work left
   */
  private boolean awaitCompilers(long deadline) throws IOException, InterruptedException {
    sampleAfter(Duration.ZERO);
    boolean backlog = false;
    while (sampleAfter(PAUSE).cores() > IDLE_CORES && deadline - System.nanoTime() > 0) {
      backlog = true;
    }
    return backlog;
  }

  private Samples run(Duration window) throws IOException, InterruptedException {
    crowded = Integer.parseInt(client.ask("start")) > MOST_THREADS_OF_NO_CROWD;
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
    double cores() {
      return client.cores() + server.cores();
    }

    boolean compiling() {
      return client.compiling() || server.compiling();
    }
  }
}
