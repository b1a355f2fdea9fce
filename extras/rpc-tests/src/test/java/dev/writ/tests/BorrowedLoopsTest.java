package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.threads.InlineRunner;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** What must hold while a caller or a handler's thread turns an event loop. */
@Isolated // The client's loops serve the whole JVM.
class BorrowedLoopsTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  private static final Queue<CompletableFuture<Void>> permits = new ConcurrentLinkedQueue<>();

  interface Desk {
    /** Returns whether it ran on the thread that read the call. */
    boolean serve(String order);

    default CompletableFuture<Boolean> serveLater(String order) {
      return CompletableFuture.completedFuture(serve(order));
    }

    default CompletableFuture<Void> awaitPermit() {
      CompletableFuture<Void> permit = new CompletableFuture<>();
      permits.add(permit);
      return permit;
    }

    default String peer() {
      return CallContext.current().peer().toString();
    }

    @NonBlocking
    default boolean serveAtOnce(String order) {
      return serve(order);
    }
  }

  private final CountDownLatch open = new CountDownLatch(1);
  private final AtomicInteger blocked = new AtomicInteger();
  private final ManualClock clock = new ManualClock();
  private Desk desk;

  @AfterEach
  void letHandlersGo() {
    open.countDown();
  }

  private boolean serve(String order) {
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
    switch (order) {
      case "block" -> {
        blocked.incrementAndGet();
        Uninterruptibles.awaitUninterruptibly(open);
      }
      case "slow" -> clock.advance(Duration.ofMillis(5));
      case "interrupt" -> Thread.currentThread().interrupt();
      case "call" -> desk.serve("");
      case "be refused" ->
          assertThatIllegalStateException()
              .isThrownBy(() -> desk.serve(""))
              .withMessageContaining("a @NonBlocking handler may not call it");
      default -> {}
    }
    return isInline();
  }

  private static boolean isInline() {
    return StackWalker.getInstance()
        .walk(
            frames -> frames.anyMatch(f -> f.getClassName().equals(InlineRunner.class.getName())));
  }

  /** The server's clock stands still, so that a busy machine makes no handler look slow. */
  private void connect() {
    clock.installIn(rpc.serverBuilder);
    desk = rpc.connect(Desk.class, this::serve);
  }

  private static Set<Thread> standingBy(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(name))
        .filter(thread -> String.valueOf(LockSupport.getBlocker(thread)).contains("Baton"))
        .collect(Collectors.toSet());
  }

  private static void repeatUntil(BooleanSupplier done) {
    await().pollInSameThread().pollInterval(Duration.ZERO).until(done::getAsBoolean);
  }

  /** Calls until this thread turns the client's loop, and a worker the server's. */
  private void borrowBothLoops() {
    repeatUntil(() -> desk.serve("") && !standingBy("writ-client-io").isEmpty());
  }

  @Test
  void bothLoopsAreLentWhileCallsComeAndTakenBackWhenTheyStop() {
    connect();
    borrowBothLoops();
    await().until(() -> standingBy("writ-").isEmpty());
    borrowBothLoops();
  }

  @Test
  void callsBehindOneThatBlocksAreServed() {
    connect();
    repeatUntil(() -> desk.serveLater("").join());
    List<CompletableFuture<Boolean>> stuck = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      stuck.add(desk.serveLater("block"));
      desk.serveLater("").join();
    }
    await().until(() -> blocked.get() == 20);
    assertThat(desk.serveLater("").join()).as("inline, though no slow call has returned").isFalse();
    open.countDown();
    assertThat(stuck).map(CompletableFuture::join).contains(true);
  }

  @Test
  @OnlyOverTcp
  void callbacksBehindOneThatKeepsCallingAreRun() {
    clock.installIn(rpc.clientBuilder);
    connect();
    repeatUntil(
        () -> {
          AtomicBoolean secondRan = new AtomicBoolean();
          CompletableFuture<Boolean> first =
              desk.serveLater("")
                  .thenApply(
                      unused -> {
                        if (!isInline()) {
                          return false;
                        }
                        var second = desk.serveLater("").thenRun(() -> secondRan.set(true));
                        repeatUntil(() -> !desk.peer().isEmpty() && secondRan.get());
                        return second.join() == null;
                      });
          return first.join();
        });
  }

  @Test
  void aCallbackThatHasOutlastedItsLoanMayWaitForAnotherFuture() {
    clock.installIn(rpc.clientBuilder);
    connect();
    repeatUntil(
        () ->
            desk.serveLater("")
                .thenApply(
                    unused -> {
                      CompletableFuture<Void> later = desk.awaitPermit();
                      repeatUntil(() -> !permits.isEmpty());
                      borrowBothLoops();
                      permits.remove().complete(null);
                      repeatUntil(() -> !desk.peer().isEmpty() && later.isDone());
                      return isInline();
                    })
                .join());
  }

  @Test
  void aMethodThatIsOftenSlowGoesToThePoolAlone() {
    connect();
    for (int i = 0; i < 4; i++) {
      desk.serveLater("slow").join();
    }
    for (int i = 0; i < 20; i++) {
      assertThat(desk.serveLater("").join()).isFalse();
    }
    repeatUntil(() -> desk.serve(""));
  }

  @Test
  void aFixedCountOfThreadsIsNotUsedForTheLoop() {
    rpc.serverBuilder.handlerThreads(2);
    connect();
    for (int i = 0; i < 20; i++) {
      assertThat(desk.serve("")).isFalse();
    }
  }

  @Test
  void aHandlerMayCallItsOwnServerOrInterruptItself() {
    connect();
    for (String order : List.of("call", "interrupt")) {
      repeatUntil(() -> desk.serve(order));
    }
    borrowBothLoops();
  }

  @Test
  void aNonBlockingHandlerOnAWorkerMayNotBlockEither() {
    connect();
    repeatUntil(() -> desk.serve("") && desk.serveAtOnce("be refused"));
  }

  @Test
  void aCallerThatTurnsTheLoopMeetsItsDeadline() {
    connect();
    Desk hurried = rpc.client().with(desk, CallOptions.defaults().deadline(Duration.ofMillis(2)));
    borrowBothLoops();
    assertThat(Expect.failureOf(() -> hurried.serve("block")).status())
        .isEqualTo(Status.DEADLINE_EXCEEDED);
  }

  @Test
  void aCallerThatTurnsTheLoopIsInterruptibleAndKeepsTheConnection() {
    connect();
    String peer = desk.peer();
    Thread caller = Thread.currentThread();
    for (int round = 1; round <= 10; round++) {
      int calls = round;
      var unused =
          CompletableFuture.runAsync(
              () -> {
                repeatUntil(() -> blocked.get() == calls);
                caller.interrupt();
              });
      borrowBothLoops();
      Expect.assertFails(Status.CANCELLED, Outcome.UNKNOWN, () -> desk.serve("block"));
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(desk.peer()).isEqualTo(peer);
  }

  @Test
  void aReplyThatComesWhileTheBatonLiesFreeIsRead() {
    clock.installIn(rpc.clientBuilder); // So that no timer wakes the loop.
    connect();
    for (int i = 0; i < 3; i++) {
      CompletableFuture<Void> later = desk.awaitPermit();
      repeatUntil(() -> !permits.isEmpty());
      borrowBothLoops();
      permits.remove().complete(null);
      assertThat(later).succeedsWithin(Duration.ofSeconds(5));
    }
  }

  @Test
  @OnlyOverTcp
  void aCallerThatIsNearlyOutOfStackHarmsNoOther() throws Exception {
    connect();
    String peer = desk.peer();
    AtomicBoolean over = new AtomicBoolean();
    CompletableFuture<Void> bystander =
        CompletableFuture.runAsync(
            () -> {
              while (!over.get()) {
                assertThat(desk.peer()).isEqualTo(peer);
              }
            });
    Thread deep =
        new Thread(
            null,
            () -> {
              for (int i = 0; i < 5; i++) {
                callAtEveryDepth();
              }
            },
            "deep",
            256 << 10);
    try {
      deep.start();
      deep.join();
    } finally {
      over.set(true);
    }
    bystander.join();
    assertThat(desk.peer()).isEqualTo(peer);
  }

  /** Fills the stack, and calls on the way back until 300 calls have been answered. */
  @SuppressWarnings("InfiniteRecursion")
  private int callAtEveryDepth() {
    int answered = 0;
    try {
      answered = callAtEveryDepth();
    } catch (StackOverflowError full) {
      // The deepest frame.
    }
    try {
      return answered < 300 && !desk.peer().isEmpty() ? answered + 1 : answered;
    } catch (StackOverflowError | RpcException tooDeep) {
      return answered;
    }
  }
}
