package dev.writ.tests.faults;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Status.OVERLOADED;
import static dev.writ.tests.Expect.PATIENCE;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.io.Writable;
import dev.writ.server.RpcServer;
import dev.writ.tests.Wire;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The arguments of handlers that hang, and the results of those that wait for room. */
class HeldByHandlersTest {
  private static final int MIB = 1 << 20;
  private static final int REPLIES = 30;

  interface Work {
    CompletableFuture<Integer> hang(byte[] bytes);

    CompletableFuture<Integer> measure(byte[] bytes);

    CompletableFuture<Slow> make();

    CompletableFuture<Integer> written();
  }

  /** Keeps its room after it has been written. */
  static final class Slow implements Writable {
    Runnable afterWriting = () -> {};

    @Override
    public void write(DataOutput out) throws IOException {
      out.write(new byte[MIB]);
      afterWriting.run();
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      in.readFully(new byte[MIB]);
    }
  }

  private final class Worker implements Work {
    @Override
    public CompletableFuture<Integer> hang(byte[] bytes) {
      started.incrementAndGet();
      awaitUninterruptibly(released);
      return measure(bytes);
    }

    @Override
    public CompletableFuture<Integer> measure(byte[] bytes) {
      return completedFuture(bytes.length);
    }

    @Override
    public CompletableFuture<Slow> make() {
      gathered.countDown();
      awaitUninterruptibly(gathered);
      Slow slow = new Slow();
      slow.afterWriting =
          () -> {
            written.incrementAndGet();
            awaitUninterruptibly(released);
          };
      return completedFuture(slow);
    }

    @Override
    public CompletableFuture<Integer> written() {
      return completedFuture(written.get());
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  private final CountDownLatch released = new CountDownLatch(1);
  private final CountDownLatch gathered = new CountDownLatch(REPLIES);
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger written = new AtomicInteger();
  private RpcServer server;

  @BeforeEach
  void start() throws IOException {
    server =
        rig.keep(
            RpcServer.builder().serve(Work.class, new Worker()).maxBufferedBytes(8 * MIB).start());
  }

  @AfterEach
  void release() {
    released.countDown();
  }

  private void hangAndLeave(Wire wire, int calls) {
    RpcClient leaving = rig.client();
    Work work = leaving.proxy(Work.class, wire.target(server.target()));
    int expected = started.get() + calls;
    for (int i = 0; i < calls; i++) {
      var unused = work.hang(new byte[MIB]);
    }
    eventually(() -> assertThat(started).hasValue(expected));
    leaving.close();
    eventually(() -> assertThat(server.load().bufferedBytes()).isLessThan(MIB));
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "HADOOP"})
  void theArgumentsOfAbandonedHandlersStopOnlyTheirOwnMethod(Wire wire) {
    hangAndLeave(wire, 4);
    hangAndLeave(wire, 4);

    Work other = rig.client().proxy(Work.class, wire.target(server.target()));
    assertThat(other.measure(new byte[4 * MIB])).succeedsWithin(PATIENCE);
    assertFails(OVERLOADED, NOT_EXECUTED, other.hang(new byte[MIB]))
        .hasMessageContaining("callers have gone");

    released.countDown();
    eventually(() -> assertThat(server.load().calls()).isZero());
    assertThat(other.hang(new byte[MIB])).succeedsWithin(PATIENCE);
    eventually(() -> assertThat(server.load().bufferedBytes()).isBetween(0L, 1000L));
  }

  @Test
  void noHandlerStartsWhileItsClientsRepliesWaitForRoom() {
    Work work = rig.client().proxy(Work.class, server.target());
    for (int i = 0; i < REPLIES; i++) {
      var unused = work.make();
    }
    // Only 24 MiB fit, so the others have waited, and now pass the limit one by one.
    eventually(() -> assertThat(written).hasValueGreaterThan(24));

    // The last reply may have its room and not yet have counted itself.
    assertThat(work.written().join()).isGreaterThanOrEqualTo(REPLIES - 1);
  }
}
