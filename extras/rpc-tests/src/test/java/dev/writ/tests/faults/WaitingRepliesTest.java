package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.EXECUTED;
import static dev.writ.rpc.Status.OVERLOADED;
import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.tests.Expect.PATIENCE;
import static dev.writ.tests.Expect.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.io.Writable;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Streams;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ForkedServer;
import dev.writ.testkit.Relay;
import dev.writ.testkit.ServerSetup;
import dev.writ.tests.Expect;
import dev.writ.tests.Wire;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reply that has been made waits for room, within the server's limit and harming nobody. */
class WaitingRepliesTest {
  private static final int MIB = 1 << 20;
  private static final int LIMIT = 4 * MIB;
  private static final int CALLS = 32;

  interface Store {
    CompletableFuture<byte[]> whole();

    CompletableFuture<List<byte[]>> pieces();

    CompletableFuture<byte[]> later();

    CompletableFuture<Locking> locking();

    Flow.Publisher<byte[]> streamed();
  }

  /** Writes half of itself under a lock that all instances share. */
  static final class Locking implements Writable {
    @Override
    public void write(DataOutput out) throws IOException {
      out.write(new byte[MIB / 2]);
      synchronized (Locking.class) {
        out.write(new byte[MIB / 2]);
      }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      in.readFully(new byte[MIB]);
    }
  }

  /** Answers no call until all have come, so that all replies are made at once. */
  static final class Gathering implements Store, ServerSetup {
    final CountDownLatch missing = new CountDownLatch(Integer.getInteger("calls", CALLS));
    final CompletableFuture<byte[]> promised = new CompletableFuture<>();
    volatile int bytes = MIB;

    private <T> T together(Supplier<T> reply) {
      missing.countDown();
      Uninterruptibles.awaitUninterruptibly(missing);
      return reply.get();
    }

    @Override
    public void configure(RpcServer.Builder server) {
      server.serve(Store.class, this).serve(Desk.class, new Clerk());
    }

    @Override
    public CompletableFuture<byte[]> whole() {
      return completedFuture(together(() -> new byte[bytes]));
    }

    @Override
    public CompletableFuture<List<byte[]>> pieces() {
      return completedFuture(together(() -> Collections.nCopies(1024, new byte[bytes / 1024])));
    }

    @Override
    public CompletableFuture<byte[]> later() {
      missing.countDown();
      return promised.copy();
    }

    @Override
    public CompletableFuture<Locking> locking() {
      return completedFuture(together(Locking::new));
    }

    @Override
    public Flow.Publisher<byte[]> streamed() {
      return Streams.produce(emitter -> emitter.emit(together(() -> new byte[bytes])));
    }
  }

  interface Maker {
    CompletableFuture<byte[]> make();

    int waiting();

    void release();
  }

  /** Makes fresh replies at a steady pace, in handlers that have all started. */
  static final class OneByOne implements Maker, ServerSetup {
    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger waiting = new AtomicInteger();
    private final RateLimiter pace = RateLimiter.create(200, Duration.ofMillis(1));

    @Override
    public void configure(RpcServer.Builder server) {
      server.serve(Maker.class, this);
    }

    @Override
    public CompletableFuture<byte[]> make() {
      waiting.incrementAndGet();
      try {
        Uninterruptibles.awaitUninterruptibly(released);
        // With the lock, a pause of the JVM does not let all the sleepers go at once.
        synchronized (pace) {
          pace.acquire();
        }
        return completedFuture(new byte[400 << 10]);
      } finally {
        waiting.decrementAndGet();
      }
    }

    @Override
    public int waiting() {
      return waiting.get();
    }

    @Override
    public void release() {
      released.countDown();
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  private final Gathering gathering = new Gathering();
  private RpcServer server;
  private Relay relay;

  /** Connects through a relay that holds the replies back. */
  private Store connect(Wire wire, Consumer<RpcServer.Builder> setup) throws IOException {
    RpcServer.Builder builder =
        RpcServer.builder().serve(Store.class, gathering).serve(Desk.class, rig.clerk);
    setup.accept(builder.maxBufferedBytes(LIMIT));
    server = rig.keep(builder.start());
    relay = rig.keep(Relay.to(server.target()));
    return rig.client().proxy(Store.class, wire.target(relay.target()));
  }

  private List<CompletableFuture<?>> callAllUnread(Supplier<CompletableFuture<?>> call) {
    List<CompletableFuture<?>> calls = new ArrayList<>();
    Stream.generate(call).limit(CALLS - 1).forEach(calls::add);
    eventually(() -> assertThat(gathering.missing.getCount()).isOne());
    relay.hold(TO_CLIENT);
    calls.add(call.get());
    Uninterruptibles.awaitUninterruptibly(gathering.missing);
    gathering.promised.complete(new byte[MIB]);
    return calls;
  }

  private static CompletableFuture<?> call(Store store, String method) {
    return switch (method) {
      case "whole" -> store.whole();
      case "pieces" -> store.pieces();
      case "later" -> store.later();
      default -> {
        Probe<byte[]> probe = Probe.on(store.streamed());
        probe.subscription.request(1);
        yield probe.end.thenRun(() -> assertThat(probe.items).hasSize(1));
      }
    };
  }

  private void awaitNoneCounted() {
    eventually(() -> assertThat(server.load().calls()).isZero());
    eventually(() -> assertThat(server.load().bufferedBytes()).isLessThan(1000));
  }

  @ParameterizedTest
  @CsvSource({
    "NATIVE, whole",
    "NATIVE, pieces",
    "NATIVE, later",
    "NATIVE, streamed",
    "HADOOP, whole"
  })
  void repliesWaitUntilTheClientReads(Wire wire, String method) throws IOException {
    Store store = connect(wire, builder -> {});
    List<CompletableFuture<?>> calls = callAllUnread(() -> call(store, method));

    // The thread that completes a future cannot wait, so all its results are encoded at once.
    int most = method.equals("later") ? (CALLS + 1) * MIB : 4 * LIMIT;
    assertThat(Expect.stall(() -> (int) server.load().bufferedBytes())).isLessThan(most);
    Desk other = rig.client().proxy(Desk.class, wire.target(server.target()));
    assertThat(other.swap("other", new byte[0], MIB / 4).join()).hasSize(MIB / 4);
    relay.heal();

    calls.forEach(call -> assertThat(call).succeedsWithin(PATIENCE));
    awaitNoneCounted();
  }

  @ParameterizedTest
  @EnumSource
  void severalClientsAtRestLeaveRoomForOthers(Wire wire) throws IOException {
    connect(wire, builder -> {});
    gathering.bytes = LIMIT * 5 / 8;
    Iterator<Store> resting =
        Iterators.cycle(
            Stream.generate(() -> rig.client().proxy(Store.class, wire.target(relay.target())))
                .limit(8)
                .toList());
    List<CompletableFuture<?>> calls =
        callAllUnread(() -> resting.next().whole().thenRun(() -> {}));
    Expect.stall(() -> (int) server.load().bufferedBytes());

    Desk other = rig.connect(wire, server.target());
    assertThat(other.swap("other", new byte[MIB], MIB).join()).hasSize(MIB);
    relay.heal();

    calls.forEach(call -> assertThat(call).succeedsWithin(PATIENCE));
    awaitNoneCounted();
  }

  @Test
  void aResultIsEncodedBeforeCompleteReturnsEvenIfItMustWait() throws IOException {
    Store store = connect(Wire.NATIVE, builder -> {});
    List<CompletableFuture<?>> calls = callAllUnread(store::later);

    gathering.promised.join()[MIB - 1] = 1;
    relay.heal();

    calls.forEach(call -> assertThat(((byte[]) call.join())[MIB - 1]).isZero());
  }

  @Test
  void repliesThatWaitForAClientAtRestDoNotFillTheHeap() throws IOException {
    ForkedServer small = rig.keep(ForkedServer.of(OneByOne.class).jvmOptions("-Xmx64m").start());
    relay = rig.keep(Relay.to(small.target()));
    Maker resting = rig.client().proxy(Maker.class, relay.target());
    Maker other = small.proxy(Maker.class);
    List<CompletableFuture<Throwable>> failures =
        Stream.generate(() -> resting.make().handle((reply, thrown) -> thrown)).limit(240).toList();
    eventually(() -> assertThat(other.waiting()).isEqualTo(240));
    relay.hold(TO_CLIENT);

    other.release();
    eventually(() -> assertThat(other.waiting()).isZero());
    relay.heal();

    assertThat(failures.stream().map(CompletableFuture::join).filter(Objects::nonNull))
        .hasSizeBetween(1, 150)
        .allSatisfy(
            thrown ->
                assertThat((RpcException) thrown)
                    .hasMessageContaining("no memory to hold a reply")
                    .returns(OVERLOADED, RpcException::status)
                    .returns(EXECUTED, RpcException::outcome));
  }

  @Test
  void repliesThatAreWrittenUnderOneLockDoNotDeadlock() throws IOException {
    Store store = connect(Wire.NATIVE, builder -> {});
    List<CompletableFuture<?>> calls = callAllUnread(store::locking);
    eventually(() -> assertThat(server.load().bufferedBytes()).isGreaterThan(LIMIT / 2));

    relay.heal();

    calls.forEach(call -> assertThat(call).succeedsWithin(PATIENCE));
    awaitNoneCounted();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pieces", "later", "streamed"})
  void aLostConnectionEndsTheWait(String method) throws IOException {
    Store store = connect(Wire.NATIVE, builder -> {});
    callAllUnread(() -> call(store, method));
    Expect.stall(() -> (int) server.load().bufferedBytes());

    relay.close();

    awaitNoneCounted();
  }

  @Test
  void aClientThatReadsNothingDoesNotKeepAFixedNumberOfThreads() throws IOException {
    Store store = connect(Wire.NATIVE, builder -> builder.handlerThreads(CALLS));
    List<CompletableFuture<?>> calls = callAllUnread(store::whole);

    eventually(() -> assertThat(server.load().calls()).isZero());
    relay.heal();

    calls.forEach(call -> assertThat(call).succeedsWithin(PATIENCE));
  }

  /** Under G1 an array of 1 MiB takes two regions of that size. */
  @Test
  void moreRepliesThanTheHeapHoldsAllArrive() {
    int calls = 256;
    ForkedServer small =
        rig.keep(
            ForkedServer.of(Gathering.class)
                .jvmOptions("-Xmx256m", "-XX:+UseG1GC")
                .property("calls", calls)
                .start());
    Store store = small.proxy(Store.class);
    Desk other = rig.connect(Wire.NATIVE, small.target());

    List<CompletableFuture<Integer>> lengths =
        Stream.generate(() -> store.whole().thenApply(reply -> reply.length)).limit(calls).toList();

    for (CompletableFuture<Integer> length : lengths) {
      assertThat(length.join()).isEqualTo(MIB);
      assertThat(other.ask("other")).isEqualTo("other");
    }
  }
}
