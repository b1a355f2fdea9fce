package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Outcome.UNKNOWN;
import static dev.writ.rpc.Status.CANCELLED;
import static dev.writ.rpc.Status.OVERLOADED;
import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.Resolver;
import dev.writ.client.RpcClient;
import dev.writ.rpc.AtMostOnce;
import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.RpcException;
import dev.writ.server.RpcServer;
import dev.writ.testkit.Relay;
import dev.writ.tests.ManualClock;
import dev.writ.tests.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/**
 * The cases of {@link ManyCoresTest}, with what one of them needs. Few real cores cannot be relied
 * on to saturate a loop. So the client's clock jumps during a flood, and the calls that are in a
 * mailbox just then have waited for a whole period.
 */
final class Spreading implements AutoCloseable {
  private static final int LOOPS = 8;
  private static final Duration PERIOD = Duration.ofMillis(500);
  private static final Duration LONG = Duration.ofDays(1);

  interface Worker {
    @NonBlocking
    CompletableFuture<Integer> echo(int value);

    @NonBlocking
    int echoNow(int value);

    @NonBlocking
    CompletableFuture<Integer> never();

    @NonBlocking
    int refuse();

    @AtMostOnce
    CompletableFuture<Integer> count();
  }

  private static final class Service implements Worker {
    final Set<Thread> ioThreads = ConcurrentHashMap.newKeySet();
    final AtomicInteger runs = new AtomicInteger();

    @Override
    public CompletableFuture<Integer> echo(int value) {
      return completedFuture(echoNow(value));
    }

    @Override
    public int echoNow(int value) {
      ioThreads.add(Thread.currentThread());
      return value;
    }

    @Override
    public CompletableFuture<Integer> never() {
      runs.incrementAndGet();
      return new CompletableFuture<>();
    }

    @Override
    public int refuse() {
      runs.incrementAndGet();
      throw RpcException.refuse(OVERLOADED, "not now");
    }

    @Override
    public CompletableFuture<Integer> count() {
      return completedFuture(runs.incrementAndGet());
    }
  }

  private final Rig rig = new Rig();
  private final Service service = new Service();
  private final ManualClock clock = new ManualClock();
  private final RpcServer server = serve(RpcServer.builder());
  private final RpcClient client =
      rig.keep(
          clock
              .installIn(RpcClient.builder())
              .deadline(LONG)
              .silenceTimeout(LONG)
              .idleTimeout(LONG)
              .maxCalls(2000)
              .build());

  /** One thread each, which stays the same from call to call. */
  private final List<ExecutorService> callers =
      Stream.generate(Executors::newSingleThreadExecutor).limit(4 * LOOPS).toList();

  Spreading() throws IOException {}

  private RpcServer serve(RpcServer.Builder builder) throws IOException {
    return rig.keep(builder.serve(Worker.class, service).drainTimeout(PERIOD).start());
  }

  @Override
  public void close() {
    callers.forEach(ExecutorService::shutdownNow);
    try {
      rig.afterEach(null);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** Keeps these threads calling, and checking each reply, until the condition holds. */
  private void flood(Worker worker, List<ExecutorService> threads, ThrowingRunnable condition) {
    AtomicBoolean stop = new AtomicBoolean();
    Runnable calls =
        () -> {
          while (!stop.get()) {
            List<CompletableFuture<Integer>> replies =
                IntStream.range(0, 20).mapToObj(worker::echo).toList();
            assertThat(worker.echoNow(-1)).isEqualTo(-1);
            assertThat(replies.stream().map(CompletableFuture::join).toList())
                .isEqualTo(IntStream.range(0, 20).boxed().toList());
          }
        };
    List<CompletableFuture<Void>> running =
        threads.stream().map(thread -> runAsync(calls, thread)).toList();
    try {
      eventually(condition);
    } finally {
      stop.set(true);
    }
    running.forEach(CompletableFuture::join);
  }

  /** Returns with a connection to each server on at least four loops, and with no call left. */
  private Worker spread(String target, int servers) {
    Worker worker = client.proxy(Worker.class, target);
    flood(
        worker,
        callers,
        () -> {
          if (client.load().connections() < 4 * servers) {
            clock.advance(PERIOD);
          }
          assertThat(service.ioThreads).hasSizeGreaterThanOrEqualTo(4 * servers);
        });
    return worker;
  }

  private <T> List<T> fromEachCaller(int times, Supplier<T> call) {
    List<T> results = new ArrayList<>();
    for (ExecutorService caller : callers) {
      results.addAll(supplyAsync(() -> Stream.generate(call).limit(times).toList(), caller).join());
    }
    return results;
  }

  private static long clientLoops() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("writ-client-io"))
        .count();
  }

  void spreadsOnBothSides() {
    client.proxy(Worker.class, server.target()).echoNow(1);
    assertThat(server.load().connections()).isOne();
    assertThat(clientLoops()).isOne();

    spread(server.target(), 1);

    assertThat(clientLoops()).isBetween(4L, (long) LOOPS);
    assertThat(server.load().connections()).isBetween(4, LOOPS);
    assertThat(service.ioThreads).hasSizeBetween(4, LOOPS);
  }

  void staysWithOneThreadOrASlowServer() {
    Worker worker = client.proxy(Worker.class, server.target());
    List<CompletableFuture<Integer>> slow = fromEachCaller(10, worker::never);
    eventually(() -> assertThat(service.runs).hasValue(slow.size()));
    AtomicInteger periods = new AtomicInteger();
    flood(
        worker,
        callers.subList(0, 1),
        () -> {
          clock.advance(PERIOD);
          assertThat(periods.incrementAndGet()).isGreaterThan(20);
        });
    assertThat(client.load().connections()).isOne();
  }

  void comesBackToOneConnection() {
    Worker worker = spread(server.target(), 1);
    Runnable trickle =
        () -> {
          clock.advance(Duration.ofSeconds(5));
          assertThat(fromEachCaller(1, () -> worker.echoNow(1))).containsOnly(1);
        };
    eventually(
        () -> {
          trickle.run();
          assertThat(server.load().connections()).isOne();
        });
    trickle.run();
    assertThat(client.load().connections()).isOne();
  }

  void sharesOneWatchUntilReleased() throws IOException {
    Worker first = client.proxy(Worker.class, "list://spread");
    CompletableFuture<Integer> opening = first.echo(1);
    Resolver.Listener watch = ListResolver.awaitWatch("list://spread");
    watch.update(List.of(new Resolver.Address(server.target(), 1)));
    opening.join();
    Worker second = spread("list://spread", 1);
    assertThat(ListResolver.WATCHED.get("list://spread")).isSameAs(watch);

    RpcServer next = serve(RpcServer.builder());
    watch.update(List.of(new Resolver.Address(next.target(), 1)));
    eventually(() -> assertThat(server.load().connections()).isZero());
    flood(
        second,
        callers,
        () -> {
          clock.advance(PERIOD);
          assertThat(next.load().connections()).isGreaterThan(1);
        });

    client.release(first);
    client.release(second);
    assertNothingIsLeft();
  }

  private void assertNothingIsLeft() {
    eventually(() -> assertThat(client.load()).isEqualTo(new RpcClient.Load(0, 0, 0)));
    eventually(() -> assertThat(ListResolver.WATCHED).isEmpty());
  }

  void fallsIdle() {
    Worker worker = spread(server.target(), 1);
    eventually(
        () -> {
          clock.advance(LONG);
          assertThat(client.load().connections()).isZero();
        });
    assertThat(fromEachCaller(1, () -> worker.echoNow(1))).containsOnly(1);
    assertThat(client.load().connections()).isOne();
  }

  /** One target gets three quarters of maxCalls, and racing loops may each add one. */
  void sharesOneLimitAndCloses() {
    Worker worker = spread(Wire.HADOOP.target(server.target()), 1);
    List<CompletableFuture<Integer>> calls = fromEachCaller(55, worker::never);
    eventually(
        () ->
            assertThat(calls.stream().filter(CompletableFuture::isDone).count())
                .isEqualTo(calls.size() - service.runs.get()));
    assertThat(service.runs.get()).isBetween(1500, 1501 + LOOPS);
    List<CompletableFuture<Integer>> open = calls.stream().filter(call -> !call.isDone()).toList();

    client.close();

    assertThat(client.load()).isEqualTo(new RpcClient.Load(0, 0, 0));
    open.forEach(call -> assertFails(CANCELLED, UNKNOWN, call));
  }

  /** Refused attempts may use 100 retries, and with the clock at rest none is earned. */
  void sharesOneRetryBudget() throws IOException {
    Worker worker = spread(server.target() + "," + serve(RpcServer.builder()).target(), 2);
    int calls =
        fromEachCaller(10, () -> assertFails(OVERLOADED, NOT_EXECUTED, worker::refuse)).size();
    assertThat(service.runs.get() - calls).isEqualTo(100);
  }

  void runsAtMostOnce() throws IOException {
    Relay relay = rig.keep(Relay.to(server.target()));
    Worker worker = spread(relay.target(), 1);
    relay.drop(TO_CLIENT);
    List<CompletableFuture<Integer>> calls = fromEachCaller(3, worker::count);
    eventually(() -> assertThat(service.runs).hasValue(calls.size()));

    relay.cut();
    relay.heal();

    eventually(
        () -> {
          clock.advance(PERIOD);
          assertThat(calls).allMatch(CompletableFuture::isDone);
        });
    assertThat(calls.stream().map(CompletableFuture::join)).doesNotHaveDuplicates();
    assertThat(service.runs).hasValue(calls.size());
  }

  /** With its socket's file gone, the server goes on but takes no new connection. */
  void failsNoCallWithoutMoreConnections() throws IOException {
    Path folder = Files.createTempDirectory("writ");
    Path socket = folder.resolve("s");
    Worker worker = client.proxy(Worker.class, serve(RpcServer.builder().bind(socket)).target());
    worker.echoNow(1);
    Files.delete(socket);
    Files.delete(folder);
    AtomicInteger periods = new AtomicInteger();

    flood(
        worker,
        callers,
        () -> {
          clock.advance(PERIOD);
          assertThat(clientLoops()).isGreaterThan(1);
          assertThat(periods.incrementAndGet()).isGreaterThan(5);
        });

    assertThat(service.ioThreads).hasSize(1);
  }
}
