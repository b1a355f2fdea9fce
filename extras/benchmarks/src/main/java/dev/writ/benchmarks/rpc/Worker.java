package dev.writ.benchmarks.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Load;
import dev.writ.benchmarks.rpc.load.Loads;
import dev.writ.benchmarks.rpc.load.Meter;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * The client's or the server's JVM. It answers one command a line, and exits on any failure or when
 * its input ends. Its state belongs to the main thread.
 */
final class Worker {
  /** Tells answers from whatever else the JVM or a profiler prints. */
  static final String ANSWER = "answer: ";

  private final Framework framework;
  private final Supplier<Sampler> sampler = Suppliers.memoize(Sampler::new);
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final List<Future<?>> running = new ArrayList<>();
  private List<Load.Loop> loops = List.of();
  private Condition condition = Condition.PLAIN;
  private Meter meter = new Meter();

  private Worker(Framework framework) {
    this.framework = framework;
  }

  public static void main(String[] args) throws Exception {
    Thread.currentThread().setUncaughtExceptionHandler(Worker::exitOnFailure);
    Worker worker = new Worker(Peers.named(args[0]).framework().get());
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      System.out.println(ANSWER + worker.obey(line.split(" ", -1)));
    }
    exit(0);
  }

  private static void exitOnFailure(Thread thread, Throwable failure) {
    thread.getThreadGroup().uncaughtException(thread, failure);
    exit(1);
  }

  private static void exit(int status) {
    Runtime.getRuntime().exit(status);
  }

  private Object obey(String[] words) throws Exception {
    switch (words[0]) {
      case "serve" -> {
        return serve(Cells.named(words[1]));
      }
      case "sample" -> {
        return sampler.get().next(meter.take()).line();
      }
      case "prime" -> prepare(Cells.named(words[1]), Loads.callers(1), words[2]);
      case "prepare" -> prepare(Cells.named(words[1]), Cells.named(words[1]).load(), words[2]);
      case "start" -> {
        start();
        return loops.size();
      }
      case "stop" -> stop();
      case "close" -> close();
      default -> throw new IllegalArgumentException("Unknown command " + words[0]);
    }
    return "done";
  }

  private int serve(Cell cell) throws Exception {
    Framework.Server server = framework.serve(cell.condition());
    opened.add(server.stop());
    return server.port();
  }

  private void prepare(Cell cell, Load load, String port) throws Exception {
    condition = cell.condition();
    loops =
        load.prepare(
            cell.payload(),
            () -> {
              Framework.Client client = framework.connect(Integer.parseInt(port), condition);
              opened.add(client);
              return client;
            });
  }

  private void start() {
    Meter fresh = new Meter();
    meter = fresh;
    ExecutorService threads =
        condition.isVirtual() ? Condition.virtualThreads() : Executors.newCachedThreadPool();
    for (Load.Loop loop : loops) {
      running.add(
          threads.submit(
              () -> {
                loop.run(fresh);
                return null;
              }));
    }
    threads.shutdown();
  }

  /** Throws what any loop threw, so a run with a wrong reply is never counted. */
  private void stop() throws Exception {
    meter.stop();
    for (Future<?> loop : running) {
      loop.get();
    }
    running.clear();
  }

  private void close() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
    opened.clear();
    loops = List.of();
  }
}
