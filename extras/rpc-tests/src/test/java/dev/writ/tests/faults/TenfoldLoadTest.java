package dev.writ.tests.faults;

import static dev.writ.tests.Expect.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Collections.nCopies;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.rpc.RpcException;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ForkedServer;
import dev.writ.testkit.LocalServer;
import dev.writ.testkit.ServerSetup;
import dev.writ.testkit.TestServer;
import dev.writ.tests.ManualClock;
import dev.writ.tests.Wire;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Offers a small server ten times the calls that it can handle. */
class TenfoldLoadTest {
  private static final Duration PHASE = ofMillis(Scale.pick(300, 5000));
  private static final int CLIENTS = 4;
  private static final int THREADS = 16;
  private static final int FEW_CALLS = 100;
  private static final int ROUNDS = 5;
  private static final byte[] ARGUMENTS =
      new byte[Integer.getInteger("writ.bytes", Scale.pick(1024, 4096))];

  interface Slow {
    CompletableFuture<Integer> work(byte[] bytes, int millis, boolean computes);
  }

  static final class Setup implements ServerSetup {
    @Override
    public void configure(RpcServer.Builder server) {
      server.serve(Slow.class, Setup::work).handlerThreads(THREADS);
      if (!Scale.FULL) {
        server.maxCalls(FEW_CALLS); // So that a brief run fills the queue too.
      }
    }

    private static CompletableFuture<Integer> work(byte[] bytes, int millis, boolean computes) {
      if (computes) {
        Supplier<Long> cpu = ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime;
        for (long end = cpu.get() + MILLISECONDS.toNanos(millis); cpu.get() < end; ) {
          Thread.onSpinWait();
        }
      } else {
        Uninterruptibles.sleepUninterruptibly(ofMillis(millis));
      }
      return completedFuture(bytes.length);
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  private final boolean computes = Boolean.getBoolean("writ.computes");
  private final int millis = computes ? 4 : Scale.pick(50, 8);
  private final AtomicLong made = new AtomicLong();
  private final AtomicLong completed = new AtomicLong();
  private final Multiset<String> failures = ConcurrentHashMultiset.create();
  private List<Slow> proxies;

  /**
   * A server keeps its rate if no handler thread waits for a call, and no call runs in vain. This
   * counts both in rounds, with no clock. In each, every thread may finish one call and is offered
   * ten.
   */
  @ParameterizedTest
  @EnumSource
  void everyThreadStaysBusyAndNoWorkIsWasted(Wire wire) {
    AtomicLong started = new AtomicLong();
    Semaphore mayFinish = new Semaphore(0);
    Slow held =
        (bytes, millis, computes) -> {
          started.incrementAndGet();
          mayFinish.acquireUninterruptibly();
          return completedFuture(bytes.length);
        };
    LocalServer server =
        rig.serve(
            setup -> setup.serve(Slow.class, held).handlerThreads(THREADS).maxCalls(FEW_CALLS));
    makeProxies(wire, server);

    try {
      for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < 10 * THREADS; i++) {
          var unused = call();
        }
        // All but those that the server has room for are refused, with no handler's help.
        eventually(() -> assertThat(unanswered()).isLessThanOrEqualTo(FEW_CALLS));

        mayFinish.release(THREADS);
        long finished = (long) round * THREADS;
        eventually(() -> assertThat(completed).hasValue(finished));
        eventually(
            () ->
                assertThat(started)
                    .as("each thread has its next call")
                    .hasValue(finished + THREADS));
      }
    } finally {
      mayFinish.release((int) made.get());
    }

    eventually(() -> assertThat(unanswered()).isZero());
    assertThat(completed).hasValue(started.get());
    assertThat(failures.elementSet()).containsExactly("OVERLOADED, NOT_EXECUTED");
  }

  /** Otherwise, under overload, each call would start just before its deadline and end too late. */
  @ParameterizedTest
  @EnumSource
  void aCallThatHasSpentHalfItsTimeInTheQueueMakesWayForAFreshOne(Wire wire) throws IOException {
    ManualClock clock = rig.useManualClock();
    Semaphore mayFinish = new Semaphore(0);
    AtomicLong started = new AtomicLong();
    Slow held =
        (bytes, millis, computes) -> {
          started.incrementAndGet();
          mayFinish.acquireUninterruptibly();
          return completedFuture(bytes.length);
        };
    RpcServer server =
        rig.keep(
            clock.installIn(RpcServer.builder()).serve(Slow.class, held).handlerThreads(1).start());
    proxies = nCopies(CLIENTS, rig.client().proxy(Slow.class, wire.target(server.target())));

    try {
      for (int i = 0; i < 10; i++) {
        var unused = call();
      }
      eventually(() -> assertThat(server.load().queuedCalls()).isEqualTo(9));
      eventually(() -> assertThat(started).hasValue(1));
      clock.advance(ofSeconds(16)); // Of the default deadline's 30.
      var unused = call();
      eventually(() -> assertThat(server.load().queuedCalls()).isEqualTo(10));
    } finally {
      mayFinish.release((int) made.get());
    }

    eventually(() -> assertThat(unanswered()).isZero());
    assertThat(started).as("the first call and the fresh one").hasValue(2);
    assertThat(failures.count("OVERLOADED, NOT_EXECUTED")).isEqualTo(9);
  }

  /**
   * Finds the peak rate, and offers ten times that. Only a full run is steady enough to compare.
   */
  @ParameterizedTest
  @EnumSource
  void aServerStaysUpAndKeepsItsRate(Wire wire) {
    ForkedServer server =
        rig.keep(Scale.measured(Setup.class, "-Xmx128m").property("writ.full", Scale.FULL).start());
    makeProxies(wire, server);
    proxies.forEach(proxy -> proxy.work(ARGUMENTS, 0, false).join());

    saturate();
    double peak = saturate();
    offer(10 * peak); // Fills the queue.
    long madeBefore = made.get();
    double overloaded = offer(10 * peak);
    double offered = (made.get() - madeBefore) * 1e9 / PHASE.toNanos();
    eventually(() -> assertThat(unanswered()).isZero());
    System.out.printf(
        "%s: peak %.0f/s; offered %.0f/s, completed %.0f/s (%.0f%%); failures %s%n",
        wire, peak, offered, overloaded, 100 * overloaded / peak, failures);

    assertThat(failures.elementSet()).containsExactly("OVERLOADED, NOT_EXECUTED");
    assertThat(proxies.get(0).work(ARGUMENTS, 0, false).join()).isEqualTo(ARGUMENTS.length);
    if (Scale.FULL) {
      assertThat(offered).isGreaterThan(9.5 * peak);
      assertThat(overloaded).isGreaterThan(0.8 * peak);
    }
  }

  private void makeProxies(Wire wire, TestServer server) {
    proxies =
        Stream.generate(() -> rig.client().proxy(Slow.class, wire.target(server.target())))
            .limit(CLIENTS)
            .toList();
  }

  private long unanswered() {
    return made.get() - completed.get() - failures.size();
  }

  /** Keeps every handler thread busy with a short queue, and returns the calls a second. */
  private double saturate() {
    Semaphore room = new Semaphore(2 * THREADS);
    double rate =
        rateWhile(
            elapsed -> {
              room.acquireUninterruptibly();
              var unused = call().whenComplete((result, thrown) -> room.release());
            });
    room.acquireUninterruptibly(2 * THREADS);
    return rate;
  }

  /** Calls on a schedule, whatever comes back, and returns the calls a second that succeed. */
  private double offer(double perSecond) {
    long before = made.get();
    return rateWhile(
        elapsed -> {
          while (made.get() - before < perSecond * elapsed / 1e9) {
            var unused = call();
          }
          LockSupport.parkNanos(MILLISECONDS.toNanos(5));
        });
  }

  private double rateWhile(LongConsumer step) {
    long start = System.nanoTime();
    long before = completed.get();
    long elapsed = 0;
    for (; elapsed < PHASE.toNanos(); elapsed = System.nanoTime() - start) {
      step.accept(elapsed);
    }
    return (completed.get() - before) * 1e9 / elapsed;
  }

  private CompletableFuture<?> call() {
    return proxies
        .get((int) (made.getAndIncrement() % CLIENTS))
        .work(ARGUMENTS, millis, computes)
        .whenComplete(
            (result, thrown) -> {
              if (thrown == null) {
                completed.incrementAndGet();
              } else {
                failures.add(
                    RpcException.find(thrown)
                        .map(e -> e.status() + ", " + e.outcome())
                        .orElse(thrown.toString()));
              }
            });
  }
}
